//! Bad settings, and the names of good ones.

use heldout::data::Task;
use heldout::model::Objective;
use heldout::prelude::*;

use super::Messy;

fn refusal<T: Task, L>(model: impl Model<T>, data: &Dataset<T, L>) -> String {
    model.fit(&data.rows()).map(drop).unwrap_err().to_string()
}

#[test]
fn bad_settings_are_refused_with_their_cause() {
    let (messy, new) = (Messy::new(1, 40, false), Boosting::new);
    let (numbers, classes) = (messy.regression(), messy.classification(3));
    let settings = [
        new().rounds(0),
        new().rounds(100_001),
        new().rate(0.0),
        new().rate(1.5),
        new().max_leaves(1),
        new().max_leaves(4097),
        new().min_leaf_size(0),
        new().penalty(-1.0),
        new().row_share(f64::NAN),
        new().column_share(0.0),
        new().objective(Objective::Pinball(1.0)),
        new().increasing("price"),
        new().decreasing("x3"),
    ];
    let mut found = Vec::from(settings.map(|model| refusal(model, &numbers)));
    found.extend([new().objective(Objective::Poisson), new().increasing("x0")].map(|model| refusal(model, &classes)));
    found.extend(
        [Forest::new().trees(0), Forest::new().trees(100_001), Forest::new().column_share(2.0)]
            .map(|model| refusal(model, &numbers)),
    );
    let counts = Dataset::regression(crate::common::column(&[0.0; 3]), vec![1.0, 0.0, -2.0]).unwrap();
    found.push(refusal(new().objective(Objective::Poisson), &counts));
    found.push(refusal(new(), &numbers.with_groups([0; 40]).unwrap()));
    insta::assert_snapshot!(found.join("\n"));
}

#[test]
fn a_member_out_of_range_fails_alone() -> heldout::Result<()> {
    let selector = ModelSelector::new(MeanSquaredError).candidates(Boosting::new().over_rounds([0, 2, usize::MAX]));
    let selection = selector
        .candidates(Forest::new().over_trees([usize::MAX, 2]))
        .select(&Messy::new(1, 40, false).regression())?;
    assert_eq!((selection.ranking().len(), selection.failures().len()), (2, 3));
    Ok(())
}

#[test]
fn a_name_lists_the_settings_that_were_given() {
    let boosting =
        Boosting::new().increasing("b").objective(Objective::Pinball(0.9)).decreasing("a").max_depth(3).rounds(7);
    let [plain, boosting] = [Boosting::new(), boosting].map(|model| Model::<Regression>::describe(&model).to_string());
    assert_eq!(plain, "Boosting");
    assert_eq!(
        boosting,
        "Boosting(rounds=7, objective=pinball, quantile=0.9, max_depth=3, decreasing=a, increasing=b)"
    );
    let forest = Model::<Regression>::describe(&Forest::new().extremely_randomised().trees(5).column_share(0.5));
    assert_eq!(forest.to_string(), "Forest(trees=5, column_share=0.5, extremely_randomised=true)");
}

#[test]
fn fewer_rounds_and_shallower_trees_are_simpler() {
    let [short, long] = [10, 20].map(|rounds| Model::<Regression>::describe(&Boosting::new().rounds(rounds)));
    let [shallow, deep] =
        [Forest::new().max_depth(3), Forest::new()].map(|forest| Model::<Regression>::describe(&forest));
    assert!(short.is_simpler_than(&long) && !long.is_simpler_than(&short) && shallow.is_simpler_than(&deep));
}
