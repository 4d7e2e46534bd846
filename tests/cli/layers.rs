//! The structure that `docs/architecture.md` describes.

use std::path::Path;

use crate::support::*;

#[test]
fn each_layer_imports_only_those_above_it_in_the_table_and_unix_stays_in_process() {
    let page = std::fs::read_to_string(Path::new(REPO).join("docs/architecture.md")).unwrap();
    let layers: Vec<_> =
        page.lines().filter_map(|line| Some(line.strip_prefix("| `")?.split_once("/` |")?.0)).collect();
    let (src, import) = (Path::new(REPO).join("src"), regex::Regex::new(r"crate::(\w*)").unwrap());
    let place = |layer: &str| {
        layers.iter().position(|known| *known == layer).unwrap_or_else(|| panic!("`{layer}` is no layer"))
    };
    for path in
        files(&src).iter().filter(|path| path.extension().unwrap() == "rs" && path.parent() != Some(&src))
    {
        let own = path.strip_prefix(&src).unwrap().iter().next().unwrap().to_str().unwrap();
        let code = std::fs::read_to_string(path).unwrap();
        for used in import.captures_iter(&code) {
            assert!(place(&used[1]) <= place(own), "{} imports {}", path.display(), &used[1]);
        }
        for word in ["unsafe_code", "libc::", "rustix::", "os::unix", "os::fd"] {
            assert!(own == "process" || !code.contains(word), "{} uses {word}", path.display());
        }
    }
}
