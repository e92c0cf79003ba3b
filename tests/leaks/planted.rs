use heldout::split::Bootstrap;

use super::*;

fn pairs() -> Dataset<Classification, u8> {
    let x = Vec::from_iter((0..12).map(|row| f64::from(row / 2)));
    Dataset::classification(crate::common::column(&x), [0, 0, 1, 1].repeat(3)).unwrap()
}

#[test]
fn twins_flatter_a_memoriser_until_they_are_kept_together() {
    let selector = ModelSelector::new(Accuracy).candidate(Knn::new(1));
    let leaky = selector.clone().cross_validator(LeaveOneOut).select(&pairs()).unwrap();
    assert_eq!((leaky.best().validation_score(), leaky.audit().twins.repeated), (1.0, 6));
    assert!(leaky.audit().to_string().starts_with("Every validation row has a twin in training."));
    let honest = selector.cross_validator(LeaveOneGroupOut).select(&pairs().keeping_twins_together()).unwrap();
    assert_eq!((honest.best().validation_score(), honest.audit().twins.in_training), (0.0, 0));
}

#[test]
fn twins_are_counted_in_any_scheme() {
    let scheme = Bootstrap::new(8);
    let folds = scheme.folds(pairs().structure()).unwrap();
    let twinned = folds
        .iter()
        .map(|fold| fold.validation.to_vec().iter().filter(|&row| fold.training.to_vec().contains(&(row ^ 1))).count());
    let selection = ModelSelector::new(Accuracy).candidate(Constant).cross_validator(scheme).select(&pairs()).unwrap();
    assert_eq!(selection.audit().twins.in_training, twinned.sum::<usize>());
}

#[test]
fn groups_that_share_a_twin_are_merged() {
    let data = pairs().with_groups([0, 1, 1, 2, 3, 3, 4, 4, 5, 5, 5, 0]).unwrap().keeping_twins_together();
    assert_eq!(data.structure().groups().unwrap(), [0, 0, 0, 0, 1, 1, 2, 2, 0, 0, 0, 0]);
}

#[test]
fn a_transformed_copy_of_the_target_is_found() {
    let mut x = crate::common::Draws::new(1).normal_matrix(100, 3);
    let y = x.column(1).mapv(|value| (5.0 * value).exp());
    let found = audit(&Dataset::regression(x.view(), y).unwrap()).telling_features;
    assert_eq!(Vec::from_iter(found.iter().map(|one| one.column.as_str())), ["x1"]);

    let labels = Vec::from_iter((0..100).map(|row| row / 34));
    x.column_mut(2).iter_mut().zip(&labels).for_each(|(code, &label)| *code = [7.0, 1.0, 4.0][label]);
    x.column_mut(0).fill(0.0);
    let data = Dataset::classification(x, labels).unwrap();
    let found = ModelSelector::new(Accuracy).candidate(Constant).select(&data).unwrap().audit();
    assert_eq!(Vec::from_iter(found.telling_features.iter().map(|one| one.column.as_str())), ["x2"]);
    assert_eq!(found.row_order, None, "rows sorted by class are not rows in time");
}

#[test]
fn a_random_walk_suggests_time_until_it_is_declared() {
    let mut draws = crate::common::Draws::new(1);
    let walk = Vec::from_iter((0..200).scan(0.0, |level, _| Some(std::mem::replace(level, *level + draws.normal()))));
    let data = Dataset::regression(draws.normal_matrix(200, 2), walk).unwrap();
    assert!(audit(&data).row_order.unwrap() > 0.8 && audit(&data).is_clean());
    assert_eq!(audit(&data.with_times(0..200).unwrap()).row_order, None);
}

#[test]
fn honest_data_raises_no_alarm() {
    for seed in 0..20 {
        let mut draws = crate::common::Draws::new(seed);
        let x = draws.normal_matrix(200, 4).mapv(|value| (4.0 * value).round());
        let y = x.column(0).mapv(|value| value + 2.0 * draws.normal());
        assert_eq!(
            audit(&Dataset::regression(x, y).unwrap()).to_string(),
            "No leak was found in the development rows."
        );
    }
}

#[test]
fn checks_that_need_more_rows_say_so() {
    let mut draws = crate::common::Draws::new(1);
    let found = audit(
        &Dataset::regression(draws.normal_matrix(12, 30), draws.normal_matrix(12, 1).column(0).to_vec()).unwrap(),
    );
    assert!(found.is_clean() && found.skipped.len() == 2, "{found}");
}
