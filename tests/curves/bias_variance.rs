use approx::assert_relative_eq;

use super::*;

#[test]
fn the_mean_has_the_variance_that_theory_gives() {
    // The bootstrap variance of the mean of n = 160 training rows is their variance / n.
    let data = noisy_line(200, 2.0, 1);
    let parts = only(Constant, &data).bias_variance(400).unwrap();
    assert_relative_eq!(parts.variance, data.y().var(0.0) / 160.0, max_relative = 0.1);
    assert_relative_eq!(parts.bias_and_noise, data.y().var(0.0), max_relative = 0.05);
    assert_relative_eq!(parts.error, parts.bias_and_noise + parts.variance, max_relative = 1e-12);
}

#[test]
fn resampling_whole_groups_finds_the_variance_that_copies_hide() {
    let y = Vec::from_iter(noisy_line(50, 0.0, 2).y().into_iter().flat_map(|value| [value; 10]));
    let data = Dataset::regression(crate::common::column(&[0.0; 500]), y).unwrap();
    let grouped = data.clone().with_groups((0..500).map(|row| row / 10)).unwrap();
    assert_relative_eq!(
        only(Constant, &grouped).bias_variance(300).unwrap().variance,
        data.y().var(0.0) / 40.0,
        max_relative = 0.15
    );
}

#[test]
fn timed_rows_give_the_same_parts_on_any_thread_count() {
    let data = noisy_line(120, 2.0, 1).with_times(0..120).unwrap();
    let [one, two] = [1, 2]
        .map(|threads| crate::common::on_threads(threads, || only(Linear::new(), &data).bias_variance(10).unwrap()));
    assert!(one == two && one.variance > 0.0);
}

#[test]
fn one_neighbour_strays_when_the_nearest_row_is_not_drawn() {
    // That happens in 1/e of the samples, and the next row's class then differs as often as 1-NN errs.
    let line = noisy_line(300, 1.5, 1);
    let data = Dataset::classification(line.x(), line.y().mapv(|y| y > 0.0)).unwrap();
    let selection = ModelSelector::new(Accuracy).candidate(Knn::new(1)).select(&data).unwrap();
    let (parts, error_rate) = (selection.bias_variance(25).unwrap(), 1.0 - selection.best().validation_score());
    assert_relative_eq!(parts.variance, error_rate / std::f64::consts::E, max_relative = 0.2);
    assert_relative_eq!(parts.bias_and_noise, error_rate, max_relative = 0.1);
    assert!(parts.net_variance() < parts.variance, "{parts}");
}
