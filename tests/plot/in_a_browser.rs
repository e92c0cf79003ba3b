//! What Chromium makes of the files.

use std::path::Path;
use std::process::Command;

use heldout::metric::{ConfusionMatrix, Truth};
use heldout::plot::Plot;

use crate::plot::scenes::{BREAKOUT, CONTROLS, MARKUP, page_with_awkward_names};

/// The document as the browser holds it. In this text, a `<` always starts a tag.
fn dom(file: &Path) -> String {
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout.trim_ascii() == b"0");
    let output = Command::new("chromium")
        .args(["--headless", "--disable-gpu", "--disable-background-networking", "--dump-dom"])
        // Chromium refuses to start its sandbox as root.
        .args(is_root.then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", file.with_extension("profile").display()))
        .arg(format!("file://{}", file.display()))
        .output()
        .expect("chromium is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn a_class_or_column_named_script_stays_text() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("page.html");
    let page = page_with_awkward_names();
    page.save(&file).unwrap();
    let held = dom(&file);
    assert!(!held.contains("<script") && !held.contains("<img"));
    assert!(held.contains("<td>&lt;script&gt;</td><td>numbers</td>"), "the column");
    assert!(held.contains("<td>&lt;script&gt;</td><td class=\"number\">"), "the class");
    assert!(held.contains("\n&lt;script&gt;\n</text>"), "the class in a plot");

    // The check can fail: the same name as markup does become an element.
    std::fs::write(&file, page.to_string().replace("&lt;script&gt;", MARKUP)).unwrap();
    assert!(dom(&file).contains("<script"));
}

#[test]
#[ignore = "needs Chromium"]
fn a_plot_with_awkward_names_opens_by_itself() {
    let folder = tempfile::tempdir().unwrap();
    let (file, names) = (folder.path().join("plot.svg"), [MARKUP, BREAKOUT, CONTROLS]);
    let matrix = ConfusionMatrix::new(&Truth::labels(names).predicted(names).unwrap()).unwrap();
    Plot::confusion_matrix(&matrix).with_title(BREAKOUT).save(&file).unwrap();
    let held = dom(&file);
    assert!(held.contains("&lt;script&gt;"));
    assert!(!held.contains("<script") && !held.contains("<img") && !held.contains("parsererror"));
}
