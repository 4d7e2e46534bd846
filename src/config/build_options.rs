//! How a judge builds and allows for a program, beyond what its language's entry says.

use std::path::PathBuf;

/// How one program is built, where that differs from its language's entry.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct BuildOptions {
    /// The first of these that its language has.
    pub dialects: Vec<String>,
    /// For C and C++.
    pub defines: &'static [&'static str],
    pub allowances: &'static [Allowance],
    /// The `testlib.h` for a program that has none beside it.
    pub testlib: Option<PathBuf>,
    /// It is a folder with ICPC's `build` script, which makes its `run`.
    pub by_script: bool,
    /// It is no program, but has this function.
    pub function: Option<String>,
    pub site_call: Option<SiteCall>,
    /// If it opens its input by name, it finds the input there.
    pub input_by_name: bool,
    pub python: PythonVersion,
}

/// What a site's examples show of how it calls a solution.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct SiteCall {
    pub is_leetcode: bool,
    /// The problem's name in its address.
    pub slug: String,
    /// Each one's name, and whether it is a list. `None` if there is no example of a plain call.
    pub arguments: Option<Vec<(String, bool)>>,
    /// In a design problem: each call's name, and its number of arguments.
    pub design_calls: Vec<(String, usize)>,
}

/// Which Python runs a `.py` file. Old packages have programs in Python 2.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum PythonVersion {
    #[default]
    Three,
    Two,
    /// Python 3, unless the `#!` line asks for Python 2.
    ByFirstLine,
}

/// What a judge adds to a problem's limits for one language or dialect.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Allowance {
    pub name: &'static str,
    /// A multiplier, and then seconds.
    pub time: (u8, u8),
    /// A multiplier, and then MiB.
    pub memory: (u8, u16),
}
