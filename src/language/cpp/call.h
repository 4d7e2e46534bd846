#undef main
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <string>
#include <tuple>
#include <type_traits>
#include <unistd.h>
#include <utility>
#include <vector>

// Solvers define macros such as `int`, so these types are spelled in ways that nobody redefines.
namespace harness_call {
[[noreturn]] inline void misfit() {
    std::fputs("the input's values do not fit the parameters of HARNESS_FUNCTION\n", stderr);
    std::exit(1);
}

inline char peek() {
    std::cin >> std::ws;
    return std::cin.peek();
}

inline bool take(char sign) { return peek() == sign && std::cin.get(); }

inline unsigned code_unit() {
    char digits[5] = {};
    std::cin.read(digits, 4);
    return std::strtoul(digits, nullptr, 16);
}

inline void load(std::string& text) {
    if (!take('"')) misfit();
    for (char letter; std::cin.get(letter) && letter != '"';) {
        if (letter != '\\') {
            text += letter;
        } else if (std::cin.get(letter) && letter != 'u') {
            auto at = std::string("ntrbf").find(letter);
            text += at == std::string::npos ? letter : "\n\t\r\b\f"[at];
        } else {
            unsigned code = code_unit();
            if (code >> 10 == 0x36 && std::cin.ignore(2)) code = 0x10000 + ((code & 0x3FF) << 10) + (code_unit() & 0x3FF);
            unsigned more = (code > 0x7F) + (code > 0x7FF) + (code > 0xFFFF);
            text += char((more ? 0xFF80 >> more : 0) | code >> 6 * more);
            while (more--) text += char(0x80 | (code >> 6 * more & 0x3F));
        }
    }
}

inline void load(char& letter) {
    std::string text;
    load(text);
    if (text.size() != 1) misfit();
    letter = text[0];
}

inline void load(bool& truth) {
    if (!(std::cin >> std::boolalpha >> truth)) misfit();
}

template <class Number> void load(Number& number) {
    if (!(std::cin >> number)) misfit();
}

template <class Item> void load(std::vector<Item>& items) {
    if (!take('[')) misfit();
    while (!take(']')) {
        Item item{};
        load(item);
        items.push_back(std::move(item));
        take(',');
    }
}

inline void store(std::FILE* out, const std::string& text) {
    std::fputc('"', out);
    for (unsigned char letter : text) {
        std::fprintf(out, letter < ' ' ? "\\u%04x" : letter == '"' || letter == '\\' ? "\\%c" : "%c", letter);
    }
    std::fputc('"', out);
}

inline void store(std::FILE* out, char letter) { store(out, std::string(1, letter)); }
inline void store(std::FILE* out, bool truth) { std::fputs(truth ? "true" : "false", out); }
inline void store(std::FILE* out, double number) { std::fprintf(out, "%.17g", number); }
inline void store(std::FILE* out, float number) { std::fprintf(out, "%.7g", number); }
template <class Number> void store(std::FILE* out, Number number) { std::fputs(std::to_string(number).c_str(), out); }

template <class Item> void store(std::FILE* out, const std::vector<Item>& items) {
    std::fputc('[', out);
    for (std::size_t nth = 0; nth < items.size(); ++nth) {
        if (nth) std::fputs(", ", out);
        store(out, Item(items[nth]));
    }
    std::fputc(']', out);
}

template <class Result, class... Parameters, std::size_t... nth>
void call(Result (*function)(Parameters...), std::index_sequence<nth...>) {
    std::FILE* out = fdopen(dup(1), "w");
    dup2(2, 1);
    std::tuple<std::decay_t<Parameters>...> arguments;
    (void)std::initializer_list<bool>{(load(std::get<nth>(arguments)), true)...};
    if (peek() != char(EOF)) misfit();
    store(out, function(std::forward<Parameters>(std::get<nth>(arguments))...));
    std::fputc('\n', out);
    std::fclose(out);
}

template <class Result, class... Parameters> void call(Result (*function)(Parameters...)) {
    call(function, std::index_sequence_for<Parameters...>{});
}
}

signed main() { harness_call::call(&HARNESS_FUNCTION); }
