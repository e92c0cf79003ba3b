use heldout::data::Unseen;
use heldout::split::{Bootstrap, Fold, Folds, HashHoldout, Ignoring, Split};

use super::*;

#[track_caller]
fn refuses(scheme: impl CrossValidator, rows: &Structure, words: &str) {
    let message = scheme.folds(rows).unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

fn one_fold(training: &[usize], validation: &[usize]) -> Folds {
    Folds::from_iter([Fold { training: training.to_vec().into(), validation: validation.to_vec().into() }])
}

#[test]
fn schemes_refuse_structure_that_they_would_ignore() {
    let (grouped, timed) = (groups(&[0, 0, 1, 1]), times(&[1, 2, 3, 4]));
    refuses(LeaveOneOut, &grouped, "use `LeaveOneGroupOut`, or wrap it in `Ignoring::groups`");
    refuses(Predefined::new(vec![0, 1, 0, 1]), &grouped, "the group of row 1 on both sides");
    refuses(KFold::new(2), &timed, "`KFold` would ignore the data's times; use `TimeWindows`");
    refuses(LeaveOneOut, &timed, "use `TimeWindows`");
    refuses(Bootstrap::new(2), &timed, "use `TimeWindows`");
    refuses(Holdout::fraction(0.5).repeats(2), &timed, "use `TimeWindows`");
    refuses(Predefined::new(vec![0, 0, 1, 1]), &timed, "use `TimeWindows`");
    refuses(HashHoldout::new(0.5, 0..4), &timed, "use `Holdout`");
    let both = grouped.with_times(1..=4).unwrap();
    refuses(LeaveOneGroupOut, &both, "use `TimeWindows`");
    refuses(TimeWindows::expanding(1), &both.generalising_to(Unseen::Groups).unwrap(), "`Unseen::Groups`");
}

#[test]
fn only_what_was_declared_counts_as_ignored() {
    let scheme = Ignoring::classes(Ignoring::times(Ignoring::groups(KFold::new(2))));
    let rows = classes(&[0, 0, 1, 1]).with_times(1..=4).unwrap();
    let folds = scheme.folds(&rows).unwrap();
    assert_eq!((folds.ignored(), folds.name()), (vec!["times", "classes"], "2 folds"));
    folds.verify(&rows).unwrap();
}

#[test]
fn impossible_settings_name_the_cause() {
    let (plain, timed) = (Structure::rows(4), times(&[1, 2, 3, 40]));
    refuses(KFold::new(3), &groups(&[0, 0, 1, 1]), "cannot make 3 folds from 2 groups; use at most 2");
    refuses(KFold::new(usize::MAX), &plain, "from 4 rows");
    refuses(KFold::new(1), &plain, "use at least 2");
    refuses(KFold::new(2).repeats(usize::MAX), &plain, "use 1 to 1000000");
    refuses(Bootstrap::new(0), &plain, "use 1 to 1000000");
    refuses(Bootstrap::new(1), &classes(&[0, 1, 2]), "every class has one row");
    refuses(Holdout::fraction(f64::NAN), &plain, "fraction of NaN");
    refuses(Holdout::rows(4), &plain, "cannot hold out 4 of 4 rows");
    refuses(Holdout::fraction(0.5), &groups(&[0, 0]), "at least 2 groups");
    refuses(Holdout::fraction(0.5), &times(&[7, 7]), "at least 2 distinct times");
    refuses(Holdout::fraction(0.5).gap(1), &plain, "`with_times`");
    refuses(Holdout::since(2).gap(5), &timed, "has no development rows");
    refuses(LeaveOneGroupOut, &plain, "`with_groups`");
    refuses(Predefined::new(vec![0, 1]), &plain, "got 2 fold numbers for 4 rows");
    refuses(Predefined::new(vec![3; 4]), &plain, "use at least 2");
    refuses(TimeWindows::expanding(4), &timed, "from 4 distinct times; use at most 3");
    refuses(TimeWindows::expanding(2).horizon(5), &timed, "fold 0 has no validation rows");
    refuses(TimeWindows::sliding(1, 5).horizon(5), &timed, "fold 0 has no training rows");
    refuses(TimeWindows::sliding(1, 0), &timed, "width");
}

#[test]
fn no_scheme_panics_on_fewer_than_two_rows() {
    let schemes: [&dyn CrossValidator; 8] = [
        &KFold::new(2),
        &Holdout::fraction(0.5),
        &LeaveOneOut,
        &LeaveOneGroupOut,
        &Bootstrap::new(1),
        &TimeWindows::expanding(1),
        &Predefined::new(Vec::new()),
        &HashHoldout::new(0.5, [1]),
    ];
    for rows in
        [0, 1].map(|len| [Structure::rows(len), classes(&[0][..len]), groups(&[0][..len]), times(&[0][..len])]).concat()
    {
        assert!(schemes.iter().all(|scheme| scheme.folds(&rows).is_err()));
    }
}

#[test]
fn flawed_folds_are_refused() {
    let plain = Structure::rows(4);
    refuses(Folds::from_iter([]), &plain, "0 folds");
    refuses(one_fold(&[0], &[4]), &plain, "fold 0 lists row 4, but there are only 4 rows");
    refuses(one_fold(&[], &[1]), &plain, "has no training rows");
    refuses(one_fold(&[1], &[]), &plain, "has no validation rows");
    refuses(one_fold(&[0, 1], &[1]), &plain, "has row 1 on both sides");
    refuses(one_fold(&[0], &[1, 1]), &plain, "lists row 1 twice");
    refuses(one_fold(&[0], &[1]), &groups(&[0, 0, 1, 1]), "the group of row 1 on both sides");
    refuses(one_fold(&[0, 1], &[2]), &times(&[1, 2, 2, 3]), "learns from time 2 and judges on time 2");
}

#[test]
fn folds_made_for_other_rows_are_refused() {
    for folds in [KFold::new(2).folds(&Structure::rows(4)).unwrap(), LeaveOneOut.folds(&Structure::rows(4)).unwrap()] {
        refuses(folds.clone(), &Structure::rows(5), "for 5 rows");
        refuses(folds.clone(), &groups(&[0; 4]), "`Ignoring::groups`");
        refuses(folds, &times(&[1, 2, 3, 4]), "`Ignoring::times`");
    }
}

#[test]
fn a_test_split_drops_rows_only_in_a_gap() {
    let message = |split: Split, rows: &Structure| split.verify(rows).unwrap_err().to_string();
    assert_eq!(message(Split::new(0..1, 2..4), &Structure::rows(4)), "the split has row 1 on neither side");
    assert_eq!(message(Split::new(vec![0, 0], 1..4), &Structure::rows(4)), "the split lists row 0 twice");
    assert_eq!(message(Split::new(1..2, 2..4), &times(&[1, 2, 3, 4])), "the split has row 0 on neither side");
    Split::new(0..1, 2..4).verify(&times(&[1, 2, 3, 4])).unwrap();
}

#[test]
fn endless_labels_groups_and_times_are_refused() {
    let rows = || Structure::rows(3);
    for (refusal, what) in [
        (rows().with_classes([0, 1].into_iter().cycle()).unwrap_err(), "labels"),
        (Dataset::classification(crate::common::column(&[0.0; 3]), std::iter::repeat(0)).unwrap_err(), "labels"),
        (rows().with_groups(0..).unwrap_err(), "group ids"),
        (rows().with_times(0..).unwrap_err(), "times"),
    ] {
        assert_eq!(refusal.to_string(), format!("got far more {what} than the 3 rows; give one for each"));
    }
}

#[test]
fn more_rows_than_can_be_numbered_are_refused() {
    let rows = Structure::rows(usize::MAX);
    for refusal in [
        KFold::new(2).folds(&rows).map(drop),
        Holdout::fraction(0.2).folds(&rows).map(drop),
        Holdout::rows(1).repeats(2).folds(&rows).map(drop),
        heldout::split::Bootstrap::new(2).folds(&rows).map(drop),
        LeaveOneOut.folds(&rows).map(drop),
        heldout::split::Split::new(0..1, 1..2).verify(&rows),
    ] {
        assert!(refusal.unwrap_err().to_string().ends_with("rows; the limit is 4294967295"));
    }
}
