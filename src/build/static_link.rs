//! Static linking of C and C++, and when a dynamic link must take its place.

/// A static program starts in a third of the time. The linker warns of a function that needs a shared library
/// after all, and prints which files define and use each name.
pub const OPTIONS: &[&str] = &["-static", PRINTS_TABLE];
pub const PRINTS_TABLE: &str = "-Wl,--fatal-warnings,--cref";
/// Only glibc has both of these, from 2.34 on. Before that, threads fail in a static program.
pub const NEEDS_NEW_GLIBC: &str =
    "-Wl,--require-defined=_Fork,--require-defined=__libc_single_threaded";

#[derive(Clone, Copy, PartialEq)]
pub enum Linking {
    AsTheLanguageSays,
    /// A case's command may run the program under valgrind, which needs this.
    Dynamic,
}

/// Whether a library uses a name that the program defines, as with `int read[100]` or its own `strlen`.
/// In the linker's table, a name's first file defines it, and the indented ones use it.
pub fn replaces_library_name(table: &str) -> bool {
    let mut is_programs = false;
    table.lines().any(|line| {
        let is_library = line.contains(".a(");
        match line.split(' ').next() {
            Some("") | None => return is_programs && is_library,
            Some(name) => {
                // A template's code is the same in the program and in the library.
                let is_plain = name.starts_with(|first: char| first.is_ascii_alphabetic())
                    && name
                        .bytes()
                        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
                    && line[name.len()..].starts_with("  ");
                is_programs = is_plain && !is_library && !line.contains("crt") && name != "main";
            }
        }
        false
    })
}

#[test]
fn only_a_plain_name_of_the_programs_that_a_library_uses_counts() {
    for (name, definer, user, wanted) in [
        ("read", "/t/cc1.o", "/l/libstdc++.a(file.o)", true),
        ("read", "/l/libc.a(read.o)", "/l/libstdc++.a(file.o)", false),
        ("solve", "/t/cc1.o", "/t/cc2.o", false),
        ("main", "/t/cc1.o", "/l/libc.a(start.o)", false),
        (
            "std::ctype<char>::do_widen(char) const",
            "/t/cc1.o",
            "/l/libstdc++.a(ctype.o)",
            false,
        ),
        (
            "typeinfo for std::exception",
            "/t/cc1.o",
            "/l/libstdc++.a(eh.o)",
            false,
        ),
    ] {
        let table = format!("{name:50} {definer}\n{:50} {user}\n", "");
        assert_eq!(replaces_library_name(&table), wanted, "{table}");
    }
}
