//! Chooses a boosting model's rate and number of rounds: 36 candidates for the price of 3 fits per fold.

mod stumps;

use heldout::prelude::*;
use stumps::Boosting;

fn main() -> heldout::Result<()> {
    let (data, _) =
        Csv::open(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/data/diabetes_raw.csv"))?.regression("target")?;

    let mut selector = ModelSelector::new(MeanSquaredError).cross_validator(KFold::new(10));
    for rate in [0.03, 0.1, 0.3] {
        selector = selector.candidates(Boosting { rate, rounds: (1..=12).map(|step| 25 * step).collect() });
    }
    let (selection, test) = selector.run(data)?;
    println!("{selection}\n");
    println!("{}", test.evaluate(&selection)?);
    Ok(())
}
