//! Out-of-fold results find the rows that they came from.

use heldout::Result;
use heldout::prelude::*;

/// Row k has the feature k² and the target 10k, unless it is one in seven and has none.
fn file() -> (Csv, Vec<usize>) {
    let line = |row: usize| {
        format!("{},{}\n", row * row, if row.is_multiple_of(7) { String::new() } else { (10 * row).to_string() })
    };
    let text = format!("square,y\n{}", String::from_iter((0..70).map(line)));
    (Csv::from_reader(text.as_bytes()).unwrap().skip_unlabelled(), (0..70).collect())
}

#[test]
fn results_join_their_rows_through_skipped_rows_splits_and_repeats() -> Result<()> {
    let (csv, all) = file();
    let (data, _) = csv.regression("y")?;
    let labelled = Vec::from_iter(all.iter().copied().filter(|row| !row.is_multiple_of(7)));
    for data in [csv.read_like(&data)?, data] {
        let selector = ModelSelector::new(MeanSquaredError).cross_validator(KFold::new(3).repeats(2));
        let results = selector.candidate(Linear::new()).run(data)?.0.best().out_of_fold()?;
        for rows in [&all, &labelled] {
            let joined = results.join(rows)?;
            assert_eq!(joined.len(), 2 * 48);
            for (place, (&row, &truth, &predicted)) in joined.into_iter().enumerate() {
                let expected = [(10 * row) as f64, (row * row) as f64, results.predicted[place]];
                assert_eq!([truth, results.x()[[place, 0]], predicted], expected);
            }
        }
    }
    Ok(())
}

#[test]
fn the_development_rows_are_refused_in_place_of_all() -> Result<()> {
    let (selection, _) = ModelSelector::new(MeanSquaredError).candidate(Constant).run(file().0.regression("y")?.0)?;
    let (mut results, development) = (selection.best().out_of_fold()?, selection.development().y().to_vec());
    assert_eq!(
        results.join(&development).unwrap_err().to_string(),
        "got 48 rows to join for 70 rows that the dataset was built from, before any split; give one for each"
    );
    results.ids[0] = 60;
    assert_eq!(results.join(&file().1).unwrap_err().to_string(), "there is no row 60 among 60 rows");
    Ok(())
}
