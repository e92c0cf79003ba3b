use heldout::data::Unseen;
use heldout::metric::RocAuc;
use heldout::ndarray::Array2;
use heldout::split::Bootstrap;

use super::*;

#[test]
fn fractions_round_to_the_nearest_row() {
    for (fraction, rows, held) in [(0.07, 100, 7), (0.28, 25, 7), (0.01, 3, 1), (0.99, 3, 2)] {
        let split = Holdout::fraction(fraction).split(&Structure::rows(rows)).unwrap();
        assert_eq!((split.held_out.len(), split.kept.len()), (held, rows - held));
    }
}

#[test]
fn nineteen_rows_in_ten_folds_are_each_validated_once() {
    let mut rows = validated(KFold::new(10), &Structure::rows(19)).concat();
    rows.sort_unstable();
    assert_eq!(rows, Vec::from_iter(0..19));
}

#[test]
fn remainders_of_classes_go_to_different_folds() {
    let folds = validated(KFold::new(3), &classes(&[0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2]));
    assert_eq!(Vec::from_iter(folds.iter().map(Vec::len)), [4, 4, 4]);
}

#[test]
fn rare_classes_land_on_both_sides() {
    for (rare, fraction, held) in [(vec![1, 1], 0.2, 4), (vec![1, 1, 2, 2], 0.2, 4), (vec![1, 1], 0.9, 18)] {
        let labels = [vec![0; 20 - rare.len()], rare].concat();
        for seed in 0..20 {
            let split = Holdout::fraction(fraction).seed(seed).split(&classes(&labels)).unwrap();
            assert_eq!(split.held_out.len(), held);
            assert_eq!(distinct(&labels, &split.held_out.to_vec()), distinct(&labels, &split.kept.to_vec()));
        }
    }
}

#[test]
fn two_positives_in_five_folds_allow_accuracy_but_not_auc() {
    let labels = (0..20).map(|row| if row < 2 { "ill" } else { "well" });
    let data = Dataset::classification(Array2::<f64>::zeros((20, 1)), labels).unwrap();
    assert_eq!(cross_validate(Constant, &data, KFold::new(5), Accuracy).unwrap().validation_score(), 0.9);
    let message = cross_validate(Constant, &data, KFold::new(5), RocAuc::of("ill")).unwrap_err().to_string();
    assert!(message.contains("ill") && message.contains("2 folds"), "{message}");
}

#[test]
fn stratified_groups_leave_no_fold_empty() {
    let rows = classes(&[2, 1, 1, 1, 0, 1, 0, 0, 2, 2]).with_groups([0, 1, 1, 1, 1, 1, 1, 2, 3, 3]).unwrap();
    for seed in 0..20 {
        let mut folds = validated(KFold::new(4).seed(seed), &rows);
        folds.sort();
        assert_eq!(folds, [vec![0], vec![1, 2, 3, 4, 5, 6], vec![7], vec![8, 9]]);
    }
}

#[test]
fn fractions_count_rows_not_groups() {
    let rows = groups(&[[0; 16].as_slice(), &[1, 2, 3, 4]].concat());
    for seed in 0..20 {
        assert_eq!(Holdout::fraction(0.2).seed(seed).split(&rows).unwrap().held_out.to_vec(), [16, 17, 18, 19]);
    }
}

#[test]
fn groups_of_a_rare_class_are_spread_out() {
    let labels: Vec<u8> = (0..500).map(|row| u8::from(row < 50)).collect();
    let rows = classes(&labels).with_groups((0..500).map(|row| row / 10)).unwrap();
    let positives = |side: &[usize]| (side.iter().filter(|&&row| row < 50).count(), side.len());
    for seed in 0..20 {
        assert!(validated(KFold::new(5).seed(seed), &rows).iter().all(|fold| positives(fold) == (10, 100)));
        assert_eq!(positives(&validated(Holdout::fraction(0.2).seed(seed), &rows)[0]), (10, 100));
    }
}

#[test]
fn repeats_differ_even_when_every_group_has_its_own_size() {
    let ids: Vec<u8> = (1..=20).flat_map(|size| vec![size; size.into()]).collect();
    let folds = validated(KFold::new(4).repeats(2), &groups(&ids));
    assert!(folds[..4].iter().all(|fold| !folds[4..].contains(fold)));
}

#[test]
fn gaps_are_in_units_of_time() {
    let windows = |scale: i64, gap: u64| {
        let stamps = [1, 1, 1, 2, 2, 3, 3, 3, 4, 4].map(|time| time * scale);
        let folds = sides(TimeWindows::expanding(2).gap(gap), &times(&stamps));
        Vec::from_iter(
            folds.iter().flat_map(|(training, validation)| [training, validation].map(|side| distinct(&stamps, side))),
        )
    };
    assert_eq!(windows(1, 0), [vec![1, 2], vec![3], vec![1, 2, 3], vec![4]]);
    assert_eq!(windows(1, 1), [vec![1], vec![3], vec![1, 2], vec![4]]);
    assert_eq!(windows(10, 9), [vec![10, 20], vec![30], vec![10, 20, 30], vec![40]]);
    assert_eq!(windows(10, 10), [vec![10], vec![30], vec![10, 20], vec![40]]);
}

#[test]
fn extreme_times_do_not_overflow() {
    let rows = times(&[i64::MAX, i64::MIN, 0]);
    assert_eq!(sides(TimeWindows::sliding(1, u64::MAX).gap(1 << 63), &rows), [(vec![1], vec![0])]);
}

#[test]
fn a_bootstrap_draw_that_leaves_nothing_out_is_drawn_again() {
    for (training, validation) in sides(Bootstrap::new(100), &Structure::rows(2)) {
        assert_eq!(training, [1 - validation[0]; 2]);
    }
}

#[test]
fn the_user_chooses_what_to_generalise_to() {
    let (shop, day): (Vec<u8>, Vec<i64>) = (0..10).flat_map(|day| (0..10).map(move |shop| (shop, day))).unzip();
    let rows = groups(&shop).with_times(day.clone()).unwrap();
    let held_out = |rows: Structure| {
        let (kept, held) = sides(Holdout::fraction(0.2), &rows).remove(0);
        (kept.len(), distinct(&shop, &held).len(), distinct(&day, &held).len())
    };
    assert_eq!(held_out(rows.clone().generalising_to(Unseen::Groups).unwrap()), (80, 2, 10));
    assert_eq!(held_out(rows.clone().generalising_to(Unseen::Times).unwrap()), (80, 10, 2));
    assert_eq!(held_out(rows), (40, 5, 2));
}

#[test]
fn quantile_strata_put_each_range_in_each_fold() {
    let skewed = Vec::from_iter((0..50).map(|row| f64::from(row).exp()));
    let rows = Structure::rows(50).with_values(skewed).unwrap().stratified_by_quantiles(10).unwrap();
    for fold in validated(KFold::new(5), &rows) {
        assert_eq!(Vec::from_iter(fold.iter().map(|row| row / 5)), Vec::from_iter(0..10));
    }
}

#[test]
fn many_unsorted_rows_are_listed_in_order() {
    let rows = 200_000;
    for scale in [1, 1 << 40] {
        let stamps = Vec::from_iter((0..rows).map(|row| (row % 3) as i64 * scale));
        let at = |late: bool| Vec::from_iter((0..rows).filter(|row| (row % 3 == 2) == late));
        assert!(sides(TimeWindows::expanding(1), &times(&stamps)) == [(at(false), at(true))]);
    }
}

#[test]
fn values_that_replace_classes_leave_no_class_behind() {
    assert!(classes(&[0, 1]).with_values(vec![0.5, 1.5]).unwrap().class_names().is_empty());
}
