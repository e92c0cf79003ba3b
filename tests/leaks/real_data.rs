use crate::common::{Sheet, data_file, reference_file};

use super::*;

pub fn read(sheet: &Sheet, target: &str, also_without: &[&str]) -> Dataset<Regression> {
    let names =
        Vec::from_iter(sheet.names.iter().filter(|name| *name != target && !also_without.contains(&name.as_str())));
    Dataset::regression(sheet.matrix(&names), sheet.numbers(target)).unwrap().with_names(names).unwrap()
}

#[test]
fn clean_datasets_have_no_twins_and_no_target_leak() {
    let cancer = read(&Sheet::read(data_file("breast_cancer.csv")), "target", &[]);
    let cancer = Dataset::classification(cancer.x(), cancer.y().mapv(|class| class as u8)).unwrap();
    for found in [
        audit(&read(&Sheet::read(data_file("Auto.csv")), "mpg", &["name"])),
        audit(&read(&Sheet::read(data_file("diabetes_raw.csv")), "target", &[])),
        ModelSelector::new(Accuracy).candidate(Tree::new()).select(&cancer).unwrap().audit(),
    ] {
        println!("{found}");
        assert!(found.twins.repeated == 0 && found.telling_features.is_empty() && found.exact_formula.is_none());
        assert!(found.skipped.is_empty());
    }
}

#[test]
#[ignore = "needs the reference data"]
fn the_repeated_wine_rows_are_found() {
    let (data, _) = Csv::open(reference_file("winequality-red.csv")).unwrap().regression("quality").unwrap();
    let found = audit(&data);
    println!("{found}");
    assert!(found.twins.repeated == 240 && found.twins.in_training > 240);
    assert_eq!(found.hidden_groups, [], "twins must not pass for groups");
    assert_eq!(audit(&data.keeping_twins_together()).twins.in_training, 0);
}

#[test]
#[ignore = "needs the reference data"]
fn the_bike_count_is_casual_plus_registered() {
    for file in ["bike_day.csv", "bike_hour.csv"] {
        let found = audit(&read(&Sheet::read(reference_file(file)), "cnt", &["dteday"]));
        println!("{found}");
        let formula = found.exact_formula.unwrap().to_string();
        assert!(formula.starts_with(r#"The target is exactly 1.000 × "casual" + 1.000 × "registered"."#));
        assert!(found.row_order.is_some());
    }
}

#[test]
#[ignore = "needs the reference data"]
fn the_parkinsons_subjects_are_found() {
    let sheet = Sheet::read(reference_file("parkinsons_updrs.csv"));
    let data = read(&sheet, "total_UPDRS", &["motor_UPDRS"]);
    let found = audit(&data);
    println!("{found}");
    let subjects = found.hidden_groups.iter().find(|groups| groups.column == "subject#").unwrap();
    assert!(subjects.groups == 42 && subjects.shuffled_score > 0.85 && subjects.grouped_score < 0.0);
    assert!(audit(&data.with_groups(sheet.text("subject#")).unwrap()).is_clean());

    let without_the_id = audit(&read(&sheet, "total_UPDRS", &["motor_UPDRS", "subject#"]));
    println!("{without_the_id}");
    assert_eq!(without_the_id.hidden_groups[0].column, "age");
}
