use heldout::error::{Error, LoadProblem};
use heldout::model::FittedModel;
use heldout::prelude::*;
use serde_json::{Value, json};

use crate::saving::zoo::*;

fn tree() -> Vec<u8> {
    winner(by_accuracy().candidate(Tree::new().max_depth(2)), &species()).to_bytes().unwrap()
}

fn problem(file: &[u8]) -> LoadProblem {
    match Classifier::from_bytes(file) {
        Err(Error::Load(error)) => error.problem,
        other => panic!("{other:?}"),
    }
}

fn edited(edit: impl FnOnce(&mut Value)) -> String {
    let mut payload = payload(&tree());
    edit(&mut payload);
    problem(&sealed(2, &payload)).to_string()
}

#[test]
fn a_file_cut_anywhere_is_damaged() {
    let file = tree();
    for length in 0..file.len() - 1 {
        assert!(matches!(problem(&file[..length]), LoadProblem::Damaged), "{length}");
    }
}

#[test]
fn a_changed_or_added_byte_is_noticed() {
    let file = tree();
    for position in "heldout model\n".len()..file.len() {
        let mut changed = file.clone();
        changed[position] ^= 1;
        assert!(matches!(problem(&changed), LoadProblem::Damaged), "{position}");
    }
    assert_eq!(
        message(Classifier::from_bytes(&file.repeat(2))),
        "cannot load the model: it is damaged or cut short; restore it, or save the model again"
    );
}

#[test]
fn windows_line_ends_do_no_harm() {
    let file = String::from_utf8(tree()).unwrap();
    let loaded = Classifier::from_bytes(file.replace('\n', "\r\n").as_bytes()).unwrap();
    assert_eq!(loaded.to_bytes().unwrap(), file.as_bytes());
}

#[test]
fn another_kind_of_file_is_not_a_model() {
    for file in [&b"a,b\n1,2\n"[..], b"{}", b"\n\ntext", &[0; 100_000]] {
        assert_eq!(problem(file).to_string(), "it is not a saved model");
    }
}

#[test]
fn a_newer_format_asks_for_an_upgrade_whatever_it_holds() {
    assert_eq!(
        problem(&sealed(3, &json!("anything"))).to_string(),
        "it has format 3, and this release reads format 2; upgrade heldout"
    );
}

#[test]
fn the_wrong_task_or_label_type_is_named() {
    assert!(
        message(Regressor::from_bytes(&tree())).ends_with("it holds a model for classification, not for regression")
    );
    let mean = winner(by_error().candidate(Constant), &masses()).to_bytes().unwrap();
    assert_eq!(problem(&mean).to_string(), "it holds a model for regression, not for classification");
    let wrong = message(FittedModel::<Classification, i32>::from_bytes(&tree()));
    assert!(wrong.ends_with("String\", and \"Adelie\" is no value of \"i32\""), "{wrong}");
}

#[test]
fn a_tree_that_loops_or_shares_children_is_refused() {
    let leaf = json!({"prediction": 0, "rows": 1, "weight": 1, "impurity": 0});
    for lefts in [[1, 0, 3], [1, 1, 3], [1, 3, 3], [1, 3, 6]] {
        let mut nodes = vec![leaf.clone(); 7];
        for (node, left) in nodes.iter_mut().zip(lefts) {
            node["split"] = json!({"column": 0, "threshold": 0, "left": left});
        }
        assert!(edited(|file| file["parts"][1]["tree"]["nodes"] = nodes.into()).contains("one parent"), "{lefts:?}");
    }
}

#[test]
fn content_that_could_not_have_been_saved_is_refused_with_its_cause() {
    assert_eq!(
        edited(|file| file["parts"][1]["tree"]["nodes"][0]["split"]["column"] = json!(99)),
        "its content is not valid: the column of a split is 99, and must be below 10"
    );
    assert!(edited(|file| file["parts"] = vec![json!({"pipeline": []}); 100_000].into()).contains("too many"));
    assert!(edited(|file| file["extra"] = json!(1)).contains("unknown field `extra`"));
}

#[test]
fn an_ensemble_whose_parts_do_not_agree_is_refused() {
    let file = payload(
        &winner(by_accuracy().candidate(Boosting::new().rounds(2).max_leaves(2)), &species()).to_bytes().unwrap(),
    );
    let last = file["parts"].as_array().unwrap().len() - 1;
    let edits = [
        ("trees/0/splits", json!([null, [0, 0, 1], null]), "every other node one parent"),
        ("trees/0/splits", json!([[0, 0, 1], null]), "every other node one parent"),
        ("trees/0/splits/0", json!([99, 0, 1]), "the feature of a split is 99"),
        ("trees/0/splits/0", json!([0, 2, 1]), "some bin left"),
        ("trees/0/values", json!([1.0]), "1 values of leaves, and needs 2"),
        ("features/0", json!({"number": {"column": 0, "edges": [1.0]}}), "its column's kind"),
        ("features/1/number/edges", json!([2.0, 1.0]), "edges must rise"),
        ("unseen/0", json!([4]), "an unseen level is 4"),
    ];
    for (place, value, cause) in edits {
        let mut file = file.clone();
        *file.pointer_mut(&format!("/parts/{last}/boosting/ensemble/{place}")).unwrap() = value;
        let found = problem(&sealed(2, &file)).to_string();
        assert!(found.contains(cause), "{found}");
    }
}
