//! Our side of `peers/real_files.py`: jobs on real data with default settings, one line of JSON each.
//!
//! Its arguments are the folder of the reference data and, optionally, the jobs to run.

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use heldout::data::Task;
use heldout::metric::RocAuc;
use heldout::model::TopFeatures;
use heldout::ndarray::Axis;
use heldout::prelude::*;

struct Bench {
    wanted: Vec<String>,
}

impl Bench {
    /// Prints the median time of up to five runs after a warm-up, and the job's score.
    fn time(&self, name: &str, job: impl Fn() -> heldout::Result<f64>) -> heldout::Result<()> {
        if !self.wanted.is_empty() && !self.wanted.iter().any(|wanted| name.contains(wanted)) {
            return Ok(());
        }
        let (score, mut seconds) = (job()?, Vec::<f64>::new());
        while seconds.len() < 5 && seconds.iter().sum::<f64>() < 2.0 {
            let start = Instant::now();
            job()?;
            seconds.push(start.elapsed().as_secs_f64());
        }
        seconds.sort_by(f64::total_cmp);
        println!("{}", serde_json::json!({ "job": name, "seconds": seconds[seconds.len() / 2], "score": score }));
        Ok(())
    }

    /// Times a selection with training scores, which is the default, and without.
    fn select<T: Task, L>(&self, name: &str, selector: ModelSelector<T>, data: &Dataset<T, L>) -> heldout::Result<()> {
        self.time(name, || Ok(selector.select(data)?.best().validation_score()))?;
        let selector = selector.training_scores(false);
        self.time(&format!("{name}/untrained"), || Ok(selector.select(data)?.best().validation_score()))
    }

    /// Times one fit, and its predictions of one row and of all rows.
    fn single<T: Task, L, M>(
        &self,
        name: &str,
        model: M,
        metric: impl Metric<T> + Send + Sync,
        data: &Dataset<T, L>,
    ) -> heldout::Result<()>
    where
        M: Model<T, Fitted: Send + Sync> + Send + Sync,
    {
        self.time(&format!("{name} fit"), || model.fit(&data.rows()).map(|_| f64::NAN))?;
        let selection = ModelSelector::new(metric).candidate(model).select(data)?;
        let (x, first) = (data.x(), data.x().select(Axis(0), &[0]));
        self.time(&format!("{name} predict one"), || selection.model().predict(&first).map(|_| f64::NAN))?;
        self.time(&format!("{name} predict all"), || selection.model().predict(x).map(|_| f64::NAN))
    }
}

fn decades(first: f64, last: f64, count: i32) -> impl Iterator<Item = f64> {
    (0..count).map(move |step| 10_f64.powf(first + (last - first) * f64::from(step) / f64::from(count - 1)))
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let Some(folder) = arguments.next() else {
        eprintln!("usage: real_files FOLDER [JOB...]; `benches/peers/real_files.py` calls it");
        return Ok(());
    };
    let (bench, open) = (Bench { wanted: arguments.collect() }, |name| Csv::open(Path::new(&folder).join(name)));
    let (squared, accuracy) = (|| ModelSelector::new(MeanSquaredError), || ModelSelector::new(Accuracy));

    let houses = open("california_housing.csv")?.regression("median_house_value")?.0;
    let weighted = houses.clone().with_weights(houses.x().column(6))?;
    let prepared = Pipeline::new().step(Impute::median()).step(Scale::standard());
    bench.select("california ridge", squared().candidates(Ridge::penalties(decades(1.0, -5.0, 20))), &houses)?;
    bench.select("california lasso", squared().candidates(Lasso::path()), &houses)?;
    bench.select("california polynomial", squared().candidates(Polynomial::degrees(1..=3)), &houses)?;
    bench.select("california tree", squared().candidates(Tree::depths(1..=12)), &houses)?;
    bench.select("california weighted tree", squared().candidates(Tree::depths(1..=12)), &weighted)?;
    bench.select("california knn", squared().candidates(Knn::neighbors(1..=15)), &houses)?;
    let absolute =
        ModelSelector::new(MeanAbsoluteError).candidates(prepared.then(Ridge::penalties(decades(1.0, -5.0, 20))));
    bench.select("california pipeline by MAE", absolute, &houses)?;
    bench.single("california linear", Linear::new(), MeanSquaredError, &houses)?;
    bench.single("california one lasso", Lasso::new(100.0), MeanSquaredError, &houses)?;
    bench.single("california one tree", Tree::new(), MeanSquaredError, &houses)?;
    bench.single("california one knn", Knn::new(5), MeanSquaredError, &houses)?;

    let letters = open("letter.csv")?.classification("lettr")?.0;
    bench.select("letter tree", accuracy().candidates(Tree::depths((2..=24).step_by(2))), &letters)?;
    bench.select("letter knn", accuracy().candidates(Knn::neighbors((1..=9).step_by(2))), &letters)?;
    bench.select(
        "letter logistic",
        ModelSelector::new(LogLoss).candidates(Logistic::penalties(decades(-1.0, -5.0, 5))),
        &letters,
    )?;
    bench.single("letter one tree", Tree::new(), Accuracy, &letters)?;
    bench.single("letter one knn", Knn::new(5), Accuracy, &letters)?;
    bench.single("letter one logistic", Logistic::new(1e-4), Accuracy, &letters)?;

    let spam = open("spambase.csv")?.classification("spam")?.0;
    let logistic = || Logistic::penalties(decades(0.0, -4.0, 10));
    bench.select("spambase logistic by AUC", ModelSelector::new(RocAuc::of("1")).candidates(logistic()), &spam)?;
    bench.select("spambase tree", accuracy().candidates(Tree::depths(1..=12)), &spam)?;
    bench.select(
        "spambase pipeline",
        accuracy().candidates(Pipeline::new().step(TopFeatures::new(20)).then(logistic())),
        &spam,
    )?;
    bench.single("spambase one tree", Tree::new(), Accuracy, &spam)?;
    bench.single("spambase one knn", Knn::new(5), Accuracy, &spam)?;
    bench.single("spambase one logistic", Logistic::new(1e-3), Accuracy, &spam)?;

    let bikes = || Ok::<_, heldout::Error>(open("bike_hour.csv")?.drop(["instant", "casual", "registered"]));
    let hours = bikes()?.drop(["dteday"]).regression("cnt")?.0;
    let (timed, grouped) =
        (hours.clone().with_times(0..hours.len() as i64)?, bikes()?.groups("dteday").regression("cnt")?.0);
    bench.select("bikes tree in time windows", squared().candidates(Tree::depths(1..=12)), &timed)?;
    bench.select("bikes ridge in groups", squared().candidates(Ridge::penalties(decades(1.0, -5.0, 20))), &grouped)?;

    let auto = Csv::open(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/data/Auto.csv"))?
        .keep(["horsepower"])
        .regression("mpg")?
        .0;
    bench.select("auto polynomial", squared().candidates(Polynomial::degrees(1..=10)), &auto)?;
    bench.single("auto linear", Linear::new(), MeanSquaredError, &auto)?;
    Ok(())
}
