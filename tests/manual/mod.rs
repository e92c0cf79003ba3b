//! The manual must read as well on a code host as in rustdoc, which checks only its own side.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

fn entries(folder: &str) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(path(folder)).unwrap().map(|entry| entry.unwrap().path())
}

fn guides() -> impl Iterator<Item = PathBuf> {
    entries("docs").filter(|file| file.extension().is_some_and(|extension| extension == "md"))
}

fn pages() -> impl Iterator<Item = PathBuf> {
    guides().chain([path("README.md"), path("examples/README.md")])
}

fn stem(file: &Path) -> String {
    file.file_stem().unwrap().to_str().unwrap().to_owned()
}

/// The page without its code, whether in blocks or inline.
fn prose(page: &Path) -> String {
    let text = fs::read_to_string(page).unwrap();
    text.split("```").step_by(2).flat_map(|between_blocks| between_blocks.split('`').step_by(2)).collect()
}

/// What follows each `opening`, up to `closing`.
fn enclosed<'a>(text: &'a str, opening: &'a str, closing: char) -> impl Iterator<Item = &'a str> {
    text.split(opening).skip(1).filter_map(move |rest| rest.split(closing).next())
}

/// The label and target of each line like `[label]: target`.
fn definitions(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.lines().filter_map(|line| line.strip_prefix('[')?.split_once("]: "))
}

fn is_relative(target: &&str) -> bool {
    !target.contains("://") && !target.starts_with('#')
}

#[test]
fn every_relative_link_leads_to_a_file() {
    for page in pages() {
        let text = prose(&page);
        for label in enclosed(&text, "][", ']') {
            assert!(definitions(&text).any(|(defined, _)| defined == label), "{page:?} does not define [{label}]");
        }
        let targets = enclosed(&text, "](", ')').chain(definitions(&text).map(|(_, target)| target));
        for target in targets.filter(is_relative) {
            let file = target.split('#').next().unwrap();
            assert!(page.with_file_name(file).exists(), "{page:?} links to {target}");
        }
    }
}

#[test]
fn rustdoc_has_every_page_and_redirects_its_links() {
    let module = fs::read_to_string(path("src/guide.rs")).unwrap();
    for page in guides() {
        assert!(module.contains(&format!("docs/{}.md", stem(&page))), "src/guide.rs lacks {page:?}");
        let text = prose(&page);
        assert_eq!(enclosed(&text, "](", ')').find(is_relative), None, "{page:?} must link by reference");
        for (label, _) in definitions(&text).filter(|(_, target)| is_relative(target)) {
            assert!(definitions(&module).any(|(known, _)| known == label), "src/guide.rs does not define [{label}]");
        }
    }
}

#[test]
fn no_page_has_lines_that_only_rustdoc_hides() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let programs = text.split("```").skip(1).step_by(2).filter(|block| block.starts_with("rust"));
        let hidden = programs.flat_map(str::lines).find(|line| line.split_whitespace().next() == Some("#"));
        assert_eq!(hidden, None, "in {page:?}");
    }
}

#[test]
fn the_table_of_examples_lists_exactly_those_that_exist() {
    let is_example = |entry: &PathBuf| entry.extension().is_some_and(|it| it == "rs") || entry.join("main.rs").exists();
    let existing: BTreeSet<String> = entries("examples").filter(is_example).map(|entry| stem(&entry)).collect();
    let table = fs::read_to_string(path("examples/README.md")).unwrap();
    let listed: BTreeSet<String> = enclosed(&table, "\n| [`", '`').map(String::from).collect();
    assert_eq!(listed, existing);
}
