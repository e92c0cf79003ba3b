use heldout::ndarray::{Axis, concatenate};

use super::*;

#[test]
fn the_same_selection_reproduces_its_result_and_adds_no_record() {
    let (_folder, path) = scratch();
    let first = open(&Ledger::new(&path), trial(1.0, 0..10)).unwrap();
    let written = std::fs::read(&path).unwrap();
    let again = open(&Ledger::new(&path), trial(1.0, (0..10).rev())).unwrap();
    assert_eq!((again.score(), again.other_openings()), (first.score(), Some(&[][..])));
    assert_eq!(std::fs::read(&path).unwrap(), written);
}

#[test]
fn an_edited_model_under_the_same_name_is_refused_in_any_row_order() {
    let (_folder, path) = scratch();
    let ledger = Ledger::new(path);
    open(&ledger, trial(1.0, 0..10)).unwrap();
    assert_eq!(shared(&ledger, trial(2.0, (0..10).rev())), [10]);
}

#[test]
fn an_edit_that_shows_only_on_the_test_rows_is_another_look() {
    for (guess, edited) in [(7.0, 7.001), (1e60, 2e60)] {
        let (_folder, path) = scratch();
        let ledger = Ledger::new(&path);
        open(&ledger, reciting(guess, 0..10)).unwrap();
        let written = std::fs::read(&path).unwrap();
        assert_eq!(shared(&ledger, reciting(edited, 0..10)), [10]);
        assert_eq!(open(&ledger, reciting(guess, (0..10).rev())).unwrap().other_openings(), Some(&[][..]));
        assert_eq!(std::fs::read(&path).unwrap(), written);

        let (selection, test) = reciting(edited, 0..10);
        assert_eq!(ledger.reopen(test, &selection).unwrap().other_openings().unwrap().len(), 1);
        for guess in [guess, edited] {
            assert_eq!(open(&ledger, reciting(guess, 0..10)).unwrap().other_openings().unwrap().len(), 1);
        }
        assert_eq!(shared(&ledger, reciting(-1.0, 0..10)), [10, 10]);
    }
}

#[test]
fn a_large_origin_does_not_hide_an_edit() {
    let (_folder, path) = scratch();
    let (ledger, origin) = (Ledger::new(path), 1_700_000_000);
    open(&ledger, trial(origin as f64 + 1.0, origin..origin + 10)).unwrap();
    assert_eq!(shared(&ledger, trial(origin as f64 + 2.0, origin..origin + 10)), [10]);
}

#[test]
fn an_edited_baseline_is_another_look() {
    let (_folder, path) = scratch();
    let ledger = Ledger::new(path);
    let against =
        |guess| (guessing(1.0).baseline(reciter(guess)).select(&data(100..120)).unwrap(), TestSet::seal(data(0..10)));
    open(&ledger, against(3.0)).unwrap();
    assert_eq!(shared(&ledger, against(4.0)), [10]);
}

#[test]
fn a_set_that_cannot_be_scored_is_not_recorded() {
    let (_folder, path) = scratch();
    let selection = ModelSelector::new(RSquared).candidate(Constant).select(&data(100..120)).unwrap();
    let refused = Ledger::new(&path).evaluate(TestSet::seal(data([5, 5])), &selection);
    assert!(matches!(refused, Err(EvaluateError::Refused { .. })) && !path.exists());
}

#[test]
fn overlap_is_counted_for_each_opening_and_fresh_rows_open() {
    let (_folder, path) = scratch();
    let ledger = Ledger::new(path);
    open(&ledger, trial(1.0, 0..10)).unwrap();
    open(&ledger, trial(2.0, 10..20)).unwrap();
    assert_eq!(shared(&ledger, trial(1.0, 9..13)), [1, 3]);
}

#[test]
fn repeated_rows_count_as_a_multiset() {
    let (_folder, path) = scratch();
    let ledger = Ledger::new(path);
    open(&ledger, trial(1.0, [1, 1, 2, 3, 3, 3])).unwrap();
    assert_eq!(shared(&ledger, trial(1.0, [1, 1, 1, 1, 3, 4])), [3]);
}

#[test]
fn reopening_is_counted_also_by_the_first_selection() {
    let (_folder, path) = scratch();
    let ledger = Ledger::new(path);
    open(&ledger, trial(1.0, 0..10)).unwrap();
    let (selection, test) = trial(2.0, 0..10);
    let Err(EvaluateError::Refused { test, .. }) = ledger.evaluate(test, &selection) else { panic!("not refused") };
    let report = ledger.reopen(test, &selection).unwrap();
    assert!(report.to_string().contains("1 other look at these rows"), "{report}");
    assert_eq!(open(&ledger, trial(1.0, 0..10)).unwrap().other_openings().unwrap().len(), 1);
    assert_eq!(shared(&ledger, trial(3.0, 0..10)), [10, 10]);
}

#[test]
fn neither_a_new_seed_nor_changed_features_hide_the_overlap() {
    let (_folder, path) = scratch();
    let ledger = Ledger::new(path);
    let (x, y) = rows(0..100);
    let cut = |x: &Array2<f64>, seed| {
        guessing(1.0).splitter(Holdout::fraction(0.3).seed(seed)).run(Dataset::regression(x, &y).unwrap()).unwrap()
    };
    let test_rows = |(selection, test): Trial| test.evaluate(&selection).unwrap().rows().y().to_vec();
    let (first, second) = (test_rows(cut(&x, 1)), test_rows(cut(&x, 2)));
    let in_both = first.iter().filter(|y| second.contains(y)).count();
    assert!((1..30).contains(&in_both));

    open(&ledger, cut(&x, 1)).unwrap();
    let dropped = x.select(Axis(1), &[1, 2]);
    let added = concatenate![Axis(1), x.select(Axis(1), &[0]).mapv(f64::sqrt), x];
    for changed in [&dropped, &added, &(&x * 2.0 + 1.0)] {
        assert_eq!(shared(&ledger, cut(changed, 1)), [30]);
        assert_eq!(shared(&ledger, cut(changed, 2)), [in_both]);
    }
    assert_eq!(shared(&ledger, cut(&x, 2)), [in_both]);
}

#[test]
fn categories_and_classes_are_known_by_name_after_the_data_grows() -> heldout::Result<()> {
    let (_folder, path) = scratch();
    let ledger = Ledger::new(path);
    let read = |text: String| Csv::from_reader(text.as_bytes())?.classification("y").map(|(data, _)| data);
    let evaluate = |development: &str, test: &str| {
        let selection = ModelSelector::new(Accuracy)
            .candidate(Constant)
            .select(&read(format!("c,y\n{}", development.repeat(5)))?)?;
        Ok::<_, Error>(ledger.evaluate(TestSet::seal(read(format!("c,y\n{test}"))?), &selection)?.score())
    };
    evaluate("m,p\nn,q\n", "m,q\nn,p\n")?;
    let refusal = evaluate("a,a\nm,p\nn,q\n", "a,a\nn,p\nn,q\n").unwrap_err();
    assert!(refusal.to_string().contains("1 of them tested \"Constant\""), "{refusal}");
    Ok(())
}

#[test]
fn the_opening_is_on_disk_before_the_model_sees_a_test_row() {
    let (_folder, path) = scratch();
    let watched = path.clone();
    let predict = move |(): &(), inputs: &Inputs| match inputs.ids()?.contains(&20) {
        true => Err(Error::custom(format!("{} lines", std::fs::read_to_string(&watched).unwrap().lines().count()))),
        false => Ok(Predictions::new(vec![0.0; inputs.len()])),
    };
    let selector = ModelSelector::new(MeanSquaredError).candidate(FnModel::regression("Spy", |_| Ok(()), predict));
    let ledger = Ledger::new(path);
    let failure = ledger.evaluate(TestSet::seal(data(0..10)), &selector.select(&data(100..120)).unwrap()).unwrap_err();
    assert_eq!(failure.to_string(), "2 lines");
    assert_eq!(shared(&ledger, trial(1.0, 0..10)), [10]);
}

#[test]
fn a_large_test_set_is_sampled_and_its_overlap_estimated() {
    let (_folder, path) = scratch();
    let ledger = Ledger::new(&path);
    open(&ledger, trial(1.0, 1000..501_000)).unwrap();
    assert!(path.metadata().unwrap().len() < 12_000_000);
    let Err(LedgerError::AlreadyOpened { openings, .. }) = open(&ledger, trial(2.0, 491_000..511_000)) else {
        panic!("not refused")
    };
    // Half of the 10,000 shared rows are sampled, so the estimate has a standard deviation of 100.
    assert!(openings[0].is_estimate && openings[0].shared_rows.abs_diff(10_000) < 400, "{openings:?}");
}

#[test]
fn unrelated_data_with_the_same_classes_can_share_a_ledger() -> heldout::Result<()> {
    let (_folder, path) = scratch();
    for (count, names) in [(40, ["a", "b", "c"]), (60, ["d", "e", "f"])] {
        let data =
            Dataset::classification(rows(count..2 * count).0, (0..count).map(|row| row % 2))?.with_names(names)?;
        let (selection, test) = ModelSelector::new(Accuracy).candidate(Constant).run(data)?;
        assert_eq!(Ledger::new(&path).evaluate(test, &selection)?.other_openings(), Some(&[][..]));
    }
    Ok(())
}
