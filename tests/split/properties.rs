use heldout::split::{Bootstrap, HashHoldout};
use proptest::collection::vec;
use proptest::prelude::*;

use super::*;

fn all(rows: usize) -> Vec<usize> {
    (0..rows).collect()
}

fn sorted(mut rows: Vec<usize>) -> Vec<usize> {
    rows.sort_unstable();
    rows
}

fn count(labels: &[u8], rows: &[usize], label: u8) -> usize {
    rows.iter().filter(|&&row| labels[row] == label).count()
}

fn spread(counts: impl Iterator<Item = usize> + Clone) -> usize {
    counts.clone().max().unwrap() - counts.min().unwrap()
}

fn are_apart(ids: &[u8], (training, validation): &(Vec<usize>, Vec<usize>)) -> bool {
    let known = distinct(ids, training);
    !training.is_empty() && !validation.is_empty() && validation.iter().all(|&row| !known.contains(&ids[row]))
}

proptest! {
    #![proptest_config(crate::common::seeded(200))]

    #[test]
    fn each_repeat_partitions_rows_and_classes_evenly(labels in vec(0..4_u8, 6..60), k in 2..7_usize, seed: u64) {
        let folds = sides(KFold::new(k).repeats(2).seed(seed), &classes(&labels));
        prop_assert_eq!(folds.len(), 2 * k);
        for repeat in folds.chunks(k) {
            prop_assert_eq!(sorted(repeat.iter().flat_map(|fold| fold.1.clone()).collect()), all(labels.len()));
            prop_assert!(spread(repeat.iter().map(|fold| fold.1.len())) <= 1);
            prop_assert!((0..4).all(|label| spread(repeat.iter().map(|fold| count(&labels, &fold.1, label))) <= 1));
        }
        for (training, validation) in folds {
            prop_assert_eq!(sorted([training, validation].concat()), all(labels.len()));
        }
    }

    #[test]
    fn holdouts_have_their_size_and_class_shares(labels in vec(0..4_u8, 10..80), held in 1..10_usize, flip: bool, seed: u64) {
        let (rows, held) = (labels.len(), if flip { labels.len() - held } else { held });
        for (kept, held_out) in sides(Holdout::rows(held).seed(seed).repeats(2), &classes(&labels)) {
            prop_assert_eq!(held_out.len(), held);
            for label in 0..4 {
                let exact = (count(&labels, &all(rows), label) * held) as f64 / rows as f64;
                prop_assert!((count(&labels, &held_out, label) as f64 - exact).abs() < 2.0);
            }
            prop_assert_eq!(sorted([kept, held_out].concat()), all(rows));
        }
    }

    #[test]
    fn groups_never_straddle_folds(rows in vec((0..12_u8, 0..3_u8), 8..60), fraction in 0.05..0.95, seed: u64) {
        let (ids, labels): (Vec<u8>, Vec<u8>) = rows.into_iter().unzip();
        let present = distinct(&ids, &all(ids.len())).len();
        prop_assume!(present >= 3);
        for rows in [groups(&ids), groups(&ids).with_classes(labels).unwrap()] {
            let partitions = [sides(KFold::new(3).seed(seed), &rows), sides(LeaveOneGroupOut, &rows)];
            prop_assert_eq!(partitions[1].len(), present);
            for folds in &partitions {
                prop_assert_eq!(sorted(folds.iter().flat_map(|fold| fold.1.clone()).collect()), all(ids.len()));
            }
            let holdouts = sides(Holdout::fraction(fraction).seed(seed).repeats(3), &rows);
            let largest = (0..12).map(|id| count(&ids, &all(ids.len()), id)).max().unwrap();
            for (kept, held_out) in &holdouts {
                prop_assert_eq!(kept.len() + held_out.len(), ids.len());
                prop_assert!((held_out.len() as f64 - fraction * ids.len() as f64).abs() <= largest as f64);
            }
            let draws = sides(Bootstrap::new(3).seed(seed), &rows);
            prop_assert!([partitions.concat(), holdouts, draws].concat().iter().all(|fold| are_apart(&ids, fold)));
        }
    }

    #[test]
    fn windows_train_on_exactly_their_period(stamps in vec(-20..20_i64, 30..80), gap in 0..3_u64, width in 6..12_u64, sort: bool) {
        let mut stamps = stamps;
        if sort {
            stamps.sort_unstable();
        }
        let scheme = TimeWindows::sliding(2, width).horizon(8).gap(gap);
        prop_assume!(scheme.folds(&times(&stamps)).is_ok());
        let during = |from: i64, to: i64| Vec::from_iter((0..stamps.len()).filter(|&row| (from..to).contains(&stamps[row])));
        let end = stamps.iter().max().unwrap() + 1;
        for ((training, validation), start) in sides(scheme, &times(&stamps)).into_iter().zip([end - 16, end - 8]) {
            prop_assert_eq!(&validation, &during(start, start + 8));
            let edge = distinct(&stamps, &validation)[0] - gap as i64;
            prop_assert_eq!(training, during(edge - width as i64, edge));
        }
    }

    #[test]
    fn a_timed_holdout_cuts_at_the_nearest_change_of_time(stamps in vec(0..8_i64, 12..40), held in 1..12_usize) {
        let (kept, held_out) = sides(Holdout::rows(held), &times(&stamps)).remove(0);
        prop_assert!(distinct(&stamps, &kept).last() < distinct(&stamps, &held_out).first());
        prop_assert_eq!(kept.len() + held_out.len(), stamps.len());
        let cuts = distinct(&stamps, &all(stamps.len())).into_iter().skip(1);
        let nearest = cuts.map(|cut| stamps.iter().filter(|&&time| time >= cut).count().abs_diff(held)).min();
        prop_assert_eq!(Some(held_out.len().abs_diff(held)), nearest);
    }

    #[test]
    fn groups_and_times_bind_together_by_default(rows in vec((0..10_u8, 0..30_i64), 60..120), seed: u64) {
        let (ids, stamps): (Vec<u8>, Vec<i64>) = rows.into_iter().unzip();
        let rows = groups(&ids).with_times(stamps.clone()).unwrap();
        for fold in [sides(TimeWindows::expanding(2).seed(seed), &rows), sides(Holdout::fraction(0.3).seed(seed), &rows)].concat() {
            prop_assert!(are_apart(&ids, &fold));
            prop_assert!(distinct(&stamps, &fold.0).last() < distinct(&stamps, &fold.1).first());
        }
    }

    #[test]
    fn the_bootstrap_keeps_class_sizes_and_validates_the_rest(labels in vec(0..3_u8, 4..40), seed: u64) {
        let every = all(labels.len());
        for (training, validation) in sides(Bootstrap::new(3).seed(seed), &classes(&labels)) {
            prop_assert!((0..3).all(|label| count(&labels, &training, label) == count(&labels, &every, label)));
            prop_assert_eq!(&sorted([distinct(&every, &training), validation].concat()), &every);
        }
    }

    #[test]
    fn a_hashed_row_keeps_its_side(keys in Just(all(300)).prop_shuffle(), seed: u64) {
        let held = |keys: &[usize]| {
            let scheme = HashHoldout::new(0.3, keys).seed(seed);
            distinct(keys, &validated(scheme, &Structure::rows(keys.len()))[0])
        };
        let (before, mut after) = (held(&all(100)), held(&keys));
        prop_assert!((50..130).contains(&after.len()));
        after.retain(|&key| key < 100);
        prop_assert_eq!(before, after);
    }

    #[test]
    fn predefined_folds_follow_their_numbers(numbers in vec(prop_oneof![9 => 0..9_usize, 1 => Just(usize::MAX)], 12..40)) {
        let rows_of = |number| Vec::from_iter((0..numbers.len()).filter(|&row| numbers[row] == number));
        let expected = Vec::from_iter(distinct(&numbers, &all(numbers.len())).into_iter().map(rows_of));
        prop_assert_eq!(validated(Predefined::new(numbers.clone()), &Structure::rows(numbers.len())), expected);
    }
}
