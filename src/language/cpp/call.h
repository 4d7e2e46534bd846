#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <tuple>
#include <type_traits>
#include <unistd.h>
#include <utility>
#include <vector>

// Solvers define macros such as `int`, so these types are spelled in ways that nobody redefines.
namespace harness_call {
// All of the input is read first, since a solver may close or reset the streams.
static const char *cursor;
static std::FILE *results;
static std::vector<std::string> step_names;
static std::size_t steps_done;

[[noreturn]] inline void misfit() {
    std::fputs("the input's values do not fit the function's parameters\n", stderr);
    std::exit(1);
}

inline void start() {
    static std::string whole;
    char chunk[4096];
    for (ssize_t length; (length = ::read(0, chunk, sizeof chunk)) > 0;) whole.append(chunk, length);
    cursor = whole.c_str();
    results = fdopen(dup(1), "w");
    dup2(2, 1);
}

inline signed finish() {
    std::fputc('\n', results);
    return std::fclose(results);
}

inline char peek() { return *(cursor += std::strspn(cursor, " \t\r\n")); }
inline bool take(char sign) { return peek() == sign && ++cursor; }
inline bool take(const char *word) { return peek() && !std::strncmp(cursor, word, std::strlen(word)) && (cursor += std::strlen(word)); }

/// Up to the end of the input, or of the list that the cursor is in.
inline std::size_t values_ahead() {
    std::size_t values = 0, depth = 0;
    bool is_between = true;
    for (const char *at = cursor; *at && (depth || *at != ']'); ++at) {
        bool is_gap = !depth && std::strchr(", \t\r\n", *at);
        values += is_between && !is_gap;
        is_between = is_gap;
        depth += (*at == '[') - (*at == ']');
        if (*at == '"') while (at[1] && *++at != '"') at += *at == '\\';
    }
    return values;
}

inline unsigned code_unit() {
    cursor += 4;
    return std::strtoul(std::string(cursor - 4, 4).c_str(), nullptr, 16);
}

inline void load(std::string &text) {
    if (!take('"')) misfit();
    for (char letter; (letter = *cursor++) != '"';) {
        if (letter != '\\') {
            text += letter;
        } else if ((letter = *cursor++) != 'u') {
            auto at = std::string("ntrbf").find(letter);
            text += at == std::string::npos ? letter : "\n\t\r\b\f"[at];
        } else {
            unsigned code = code_unit();
            if (code >> 10 == 0x36 && take("\\u")) code = 0x10000 + ((code & 0x3FF) << 10) + (code_unit() & 0x3FF);
            unsigned more = (code > 0x7F) + (code > 0x7FF) + (code > 0xFFFF);
            text += char((more ? 0xFF80 >> more : 0) | code >> 6 * more);
            while (more--) text += char(0x80 | (code >> 6 * more & 0x3F));
        }
    }
}

inline void load(char &letter) {
    std::string text;
    load(text);
    if (text.size() != 1) misfit();
    letter = text[0];
}

inline void load(bool &truth) {
    truth = take("true");
    if (!truth && !take("false")) misfit();
}

template <class Number> void load(Number &number) {
    char *rest;
    if (std::is_floating_point<Number>::value) number = std::strtod(cursor, &rest);
    else if (std::is_unsigned<Number>::value) number = std::strtoull(cursor, &rest, 10);
    else number = std::strtoll(cursor, &rest, 10);
    if (rest == cursor || *rest == '.') misfit();
    cursor = rest;
}

/// Calls `each` for each item of a list.
template <class Each> void load_items(Each each) {
    if (!take('[')) misfit();
    for (; !take(']'); take(',')) each();
}

// A node is known by its fields, so that a solver's own ListNode or TreeNode serves too.
template <class Node> auto load(Node *&head) -> decltype(void(head->next)) {
    Node **tail = &head;
    load_items([&] {
        *tail = new Node(0);
        load((*tail)->val);
        tail = &(*tail)->next;
    });
}

template <class Node> auto load(Node *&root) -> decltype(void(root->left)) {
    std::vector<Node **> places{&root};
    std::size_t filled = 0;
    load_items([&] {
        if (take("null")) return void(++filled);
        if (filled >= places.size()) misfit();
        Node *node = *places[filled++] = new Node(0);
        load(node->val);
        places.insert(places.end(), {&node->left, &node->right});
    });
}

template <class Item> void load(std::vector<Item> &items) {
    load_items([&] {
        Item item{};
        load(item);
        items.push_back(std::move(item));
    });
}

inline void store(const std::string &text) {
    std::fputc('"', results);
    for (unsigned char letter : text) {
        std::fprintf(results, letter < ' ' ? "\\u%04x" : letter == '"' || letter == '\\' ? "\\%c" : "%c", letter);
    }
    std::fputc('"', results);
}

inline void store(char letter) { store(std::string(1, letter)); }
inline void store(bool truth) { std::fputs(truth ? "true" : "false", results); }

/// With the fewest digits that give the same number back, as Python and Java print it.
template <class Real> void store_real(Real number) {
    char digits[40];
    for (signed precision = 6; precision <= 17; ++precision) {
        std::snprintf(digits, sizeof digits, "%.*g", precision, number);
        if (Real(std::strtod(digits, nullptr)) == number) break;
    }
    std::fputs(digits, results);
}

inline void store(double number) { store_real(number); }
inline void store(float number) { store_real(number); }
template <class Number> void store(Number number) { std::fputs(std::to_string(number).c_str(), results); }

template <class Node> auto store(Node *head) -> decltype(void(head->next)) {
    std::fputc('[', results);
    for (Node *node = head; node; node = node->next) {
        store(node->val);
        if (node->next) std::fputs(", ", results);
    }
    std::fputc(']', results);
}

template <class Node> auto store(Node *root) -> decltype(void(root->left)) {
    std::vector<Node *> order{root};
    for (std::size_t nth = 0; nth < order.size(); ++nth) {
        if (Node *node = order[nth]) order.insert(order.end(), {node->left, node->right});
    }
    while (!order.empty() && !order.back()) order.pop_back();
    std::fputc('[', results);
    for (std::size_t nth = 0; nth < order.size(); ++nth) {
        if (nth) std::fputs(", ", results);
        order[nth] ? store(order[nth]->val) : void(std::fputs("null", results));
    }
    std::fputc(']', results);
}

template <class Item> void store(const std::vector<Item> &items) {
    std::fputc('[', results);
    for (std::size_t nth = 0; nth < items.size(); ++nth) {
        if (nth) std::fputs(", ", results);
        store(Item(items[nth]));
    }
    std::fputc(']', results);
}

template <class... Parameters> struct Arguments {
    std::tuple<std::decay_t<Parameters>...> values;

    template <class Function, std::size_t... nth> decltype(auto) give(Function function, std::index_sequence<nth...>) {
        (void)std::initializer_list<bool>{(load(std::get<nth>(values)), take(','))...};
        return function(std::forward<Parameters>(std::get<nth>(values))...);
    }

    template <class Function> decltype(auto) give(Function function) {
        return give(function, std::index_sequence_for<Parameters...>{});
    }
};

template <class... Parameters, class Function> void show_result(Function function) {
    store(Arguments<Parameters...>{}.give(function));
}

/// For a function that changes its first argument.
template <class... Parameters, class Function> void show_changed(Function function) {
    Arguments<Parameters...> arguments{};
    arguments.give(function);
    store(std::get<0>(arguments.values));
}

/// The object may keep references to its arguments, so they are never freed.
template <class... Parameters, class Function> void show_nothing(Function function) {
    (new Arguments<Parameters...>{})->give(function);
    std::fputs("null", results);
}

template <class Result, class... Parameters> signed call(Result (*function)(Parameters...)) {
    if (values_ahead() != sizeof...(Parameters)) misfit();
    show_result<Parameters...>(function);
    return finish();
}

/// In a design problem: moves on to the next call's arguments, if there is one.
inline bool next_step() {
    if (steps_done == 0) load(step_names);
    if (!take(steps_done ? ']' : '[')) misfit();
    bool is_over = steps_done == step_names.size();
    std::fputs(is_over ? "]" : steps_done ? ", " : "[", results);
    take(',');
    if (!is_over && !take('[')) misfit();
    return ++steps_done, !is_over;
}

inline bool step_is(const char *name) { return step_names[steps_done - 1] == name; }
}
