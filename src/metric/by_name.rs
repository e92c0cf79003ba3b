//! The built-in metric that has a given name.

use std::any::Any;
use std::sync::Arc;

use super::*;
use crate::data::{Classification, Regression, Task};

type Found<T> = Arc<dyn Metric<T> + Send + Sync>;

/// The metric called `name`. Names are not parsed: each metric that `classes` and the numbers in `name` could make is
/// built, and asked for its own. So the spelling of a name stays in one place.
///
/// A cost matrix is not found, since its name may leave costs out.
pub(crate) fn by_name<T: Task>(name: &str, classes: &[String]) -> Option<Found<T>> {
    // A metric's own setting is the first number in its name, and a substitute is the last.
    let numbers = name.split([' ', '(', ')', ',']).map(|word| word.trim_start_matches("top-").trim_start_matches('F'));
    let mut numbers = numbers.filter_map(|word| word.parse::<f64>().ok());
    let setting = numbers.next().unwrap_or(1.0);
    let substitute = numbers.next_back().unwrap_or(setting);
    let all: Box<dyn Any> = match T::NAME {
        Regression::NAME => Box::new(of_values(setting)),
        _ => Box::new(of_classes(classes, setting, substitute)),
    };
    all.downcast::<Vec<Found<T>>>().ok()?.into_iter().find(|metric| metric.name() == name)
}

fn of_values(setting: f64) -> Vec<Found<Regression>> {
    vec![
        Arc::new(MeanSquaredError),
        Arc::new(RootMeanSquaredError),
        Arc::new(MeanAbsoluteError),
        Arc::new(MeanAbsolutePercentageError),
        Arc::new(SymmetricMeanAbsolutePercentageError),
        Arc::new(MeanSquaredLogError),
        Arc::new(PoissonDeviance),
        Arc::new(GammaDeviance),
        Arc::new(PinballLoss::new(setting)),
        Arc::new(HuberLoss::new(setting)),
        Arc::new(RSquared),
        Arc::new(ExplainedVariance),
        Arc::new(MaxAbsoluteError),
        Arc::new(MedianAbsoluteError),
    ]
}

fn of_classes(classes: &[String], setting: f64, substitute: f64) -> Vec<Found<Classification>> {
    let mut all: Vec<Found<Classification>> = vec![
        Arc::new(Accuracy),
        Arc::new(MisclassificationRate),
        Arc::new(BalancedAccuracy),
        Arc::new(MatthewsCorrelation),
        Arc::new(CohensKappa::Plain),
        Arc::new(CohensKappa::Linear),
        Arc::new(CohensKappa::Quadratic),
        Arc::new(LogLoss),
        Arc::new(LogLoss::clipped(setting)),
        Arc::new(BrierScore),
        Arc::new(TopKAccuracy::new(setting as usize)),
    ];
    macro_rules! scopes {
        ($metric:ident) => {
            classes.iter().map($metric::of).chain([$metric::macro_average(), $metric::weighted_average()])
        };
    }
    macro_rules! add_rates {
        ($($rate:ident $(.$set:ident)?),+) => {$(
            for rate in scopes!($rate).chain([$rate::micro_average()]) {
                $(let rate = rate.$set(setting);)?
                all.push(Arc::new(rate.clone()));
                all.push(Arc::new(rate.if_undefined(substitute)));
            }
        )+};
    }
    add_rates!(Precision, Recall, Specificity, NegativePredictiveValue, FalsePositiveRate, FalseNegativeRate);
    add_rates!(Jaccard, FScore.beta);
    scopes!(RocAuc).for_each(|area| all.push(Arc::new(area)));
    scopes!(AveragePrecision).for_each(|area| all.push(Arc::new(area)));
    all
}
