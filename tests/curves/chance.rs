use heldout::diagnose::Rearrangement;

use super::*;

#[test]
fn a_real_signal_beats_every_permutation() {
    let test = only(Linear::new(), &noisy_line(60, 2.0, 1)).permutation_test(19).unwrap();
    assert_eq!((test.p_value, test.rearrangement), (0.05, Rearrangement::AmongRows), "{test}");
}

#[test]
fn noise_is_rarely_significant_even_after_a_search() {
    let selector = ModelSelector::new(MeanSquaredError).candidates(Polynomial::degrees(1..=3));
    let p_value = |seed| selector.select(&noisy_line(30, 0.0, seed)).unwrap().permutation_test(9).unwrap().p_value;
    // Binomial(100, 0.2) lies in this range 99.8% of the time.
    let rejected = (0..100).filter(|&seed| p_value(seed) <= 0.2).count();
    assert!((8..=32).contains(&rejected), "{rejected}");
}

#[test]
fn targets_are_rearranged_as_the_structure_demands() {
    let group = || (0..60).map(|row| row / 3);
    let kind = |data: Dataset<Regression>| only(Linear::new(), &data).permutation_test(3).unwrap().rearrangement;
    assert_eq!(kind(noisy_line(60, 1.0, 1).with_groups(group()).unwrap()), Rearrangement::WithinGroups);
    assert_eq!(kind(noisy_line(60, 1.0, 1).with_times(0..60).unwrap()), Rearrangement::AlongTime);
    let one_target_each =
        Dataset::regression(noisy_line(60, 1.0, 1).x(), Vec::from_iter(group().map(f64::from))).unwrap();
    assert_eq!(kind(one_target_each.with_groups(group()).unwrap()), Rearrangement::AmongGroups);
}

#[test]
fn one_neighbour_memorises_noise_and_a_line_does_not() {
    let data = noisy_line(200, 2.0, 1);
    let (memoriser, line) =
        (only(Knn::new(1), &data).memorisation().unwrap(), only(Linear::new(), &data).memorisation().unwrap());
    assert_eq!((memoriser.memorised, memoriser.shuffled_score), (1.0, 0.0));
    assert!(line.memorised < 0.05 && line.shuffled_score > 3.0 * line.real_score, "{line}");
}

#[test]
fn equal_targets_cannot_be_shuffled() {
    let selection = only(Constant, &Dataset::regression(crate::common::column(&[0.0; 9]), vec![1.0; 9]).unwrap());
    assert!(selection.memorisation().unwrap_err().to_string().contains("same target"));
    assert!(selection.permutation_test(9).unwrap_err().to_string().contains("same target"));
}
