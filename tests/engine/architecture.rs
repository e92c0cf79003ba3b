//! The rules of `docs/architecture.md` that the compiler does not hold the sources to.

use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Each source file under `folder`, with its code up to any unit tests.
fn sources(folder: &Path) -> Vec<(PathBuf, String)> {
    let read = |path: PathBuf| match path.extension() {
        None => sources(&path),
        Some(extension) if extension == "rs" => {
            let text = fs::read_to_string(&path).unwrap();
            let lines = text.lines().take_while(|line| *line != "#[cfg(test)]");
            vec![(path, lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n"))]
        }
        Some(_) => Vec::new(),
    };
    fs::read_dir(folder).unwrap().flat_map(|entry| read(entry.unwrap().path())).collect()
}

#[test]
fn each_module_uses_only_those_below_it_in_the_table() {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/architecture.md")).unwrap();
    let table = page.lines().skip_while(|line| !line.starts_with("| Module")).take_while(|line| line.starts_with('|'));
    let modules: Vec<&str> = table.filter_map(|line| line.split('`').nth(1)).collect();
    for (path, code) in sources(&Path::new(ROOT).join("src")) {
        let module = path.strip_prefix(ROOT).unwrap().iter().nth(1).unwrap().to_str().unwrap().trim_end_matches(".rs");
        if ["lib", "prelude", "guide"].contains(&module) {
            continue;
        }
        let place =
            modules.iter().position(|known| *known == module).unwrap_or_else(|| panic!("{module} is not listed"));
        let uses = code.replace("pub use crate::", "");
        assert!(!uses.contains("use crate::{"), "{path:?} groups its imports, which hides them from this test");
        for above in &modules[..place] {
            assert!(!uses.contains(&format!("crate::{above}::")), "{path:?} uses {above}");
        }
    }
}

#[test]
fn the_thread_pool_and_once_cells_each_have_one_home() {
    let sources = sources(&Path::new(ROOT).join("src"));
    for (word, home) in [("rayon", "numeric/parallel.rs"), ("OnceLock", "numeric/once.rs")] {
        let users =
            Vec::from_iter(sources.iter().filter(|(_, code)| code.contains(word)).map(|(path, _)| path.clone()));
        assert_eq!(users, [Path::new(ROOT).join("src").join(home)]);
    }
}
