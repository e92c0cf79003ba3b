use super::mean_factor::{Predict, log_factors};
use crate::data::{Inputs, Regression, Rows, first_non_finite};
use crate::description::Description;
use crate::error::{ModelError, OutOfRange, Result};
use crate::metric::Predictions;
use crate::model::{Family, Model, Part, Predictor, Proposer, fit_guarded, for_usable, predict_guarded};
use crate::numeric::order::first_largest;

/// Fits a model or family to the logarithm of the target. Predictions and scores stay in the target's own units.
///
/// It suits a target that is skewed, or on which the columns act as factors, such as a price.
///
/// The exponential of a predicted logarithm is near the median target, and below the mean. So by default it is
/// multiplied by the factor that makes predictions add up to their targets. A flexible model hides its errors on the
/// rows that it was fitted on, so the factor comes from inner folds of the training rows. That takes up to five more
/// fits, and one from 5,000 rows on. Where the rows are too few for those fits, it comes from the training rows themselves.
///
/// The inner folds obey groups, times and weights. One factor serves all rows, so where the spread of the errors differs much
/// between rows, try boosting with the Poisson objective too.
///
/// Linear models inside it share no work across folds. They extrapolate exponentially, so put a [`Clip`](crate::model::Clip)
/// in front of wild features. A prediction that overflows is an error that names its row.
///
/// ```
/// use heldout::{model::LogTarget, prelude::*};
///
/// let (houses, _) = Csv::open("examples/data/windsor_houses.csv")?.regression("price")?;
/// let selector = ModelSelector::new(RootMeanSquaredError).candidates(Ridge::path());
/// let selection = selector.candidates(LogTarget::new(Ridge::path())).select(&houses)?;
/// assert!(selection.best().name().ends_with("target=log)"));
/// assert!(selection.best().validation_score() > 10_000.0); // dollars
/// # Ok::<(), heldout::Error>(())
/// ```
#[derive(Debug, Clone)]
#[doc(alias("TransformedTargetRegressor", "log1p", "smearing"))]
pub struct LogTarget<M> {
    model: M,
    settings: Settings,
}

#[derive(Debug, Clone, Copy)]
struct Settings {
    shift: f64,
    is_median: bool,
}

impl<M> LogTarget<M> {
    /// Fits `model` to ln(target), and predicts the mean. Every target must be above zero.
    pub fn new(model: M) -> Self {
        Self { model, settings: Settings { shift: 0.0, is_median: false } }
    }

    /// Fits to ln(target + `shift`), for targets that reach zero or below. A shift of 1 is usual for counts.
    ///
    /// Predictions are then above −`shift`.
    pub fn shift(mut self, shift: f64) -> Self {
        self.settings.shift = shift;
        self
    }

    /// Predicts the plain exponential, with no factor and no inner fits. It suits absolute and relative errors.
    ///
    /// That is the median target, as far as the errors in the logarithm are symmetric.
    pub fn median(mut self) -> Self {
        self.settings.is_median = true;
        self
    }
}

impl Settings {
    fn mark(self, description: Description) -> Description {
        let mut wrapper = Description::built_in("LogTarget").with("target", "log");
        if self.shift != 0.0 {
            wrapper = wrapper.with("shift", self.shift);
        }
        description.wrapped_in(if self.is_median { wrapper.with("predicts", "median") } else { wrapper })
    }

    /// `rows` with logarithms for targets.
    fn logarithms(self, rows: &Rows<Regression>) -> Result<Rows<Regression>> {
        let shift = self.shift;
        OutOfRange::check("the shift of the target", shift, shift.is_finite(), "finite")?;
        // The least target tells what shift would do.
        let row = first_largest(rows.y().iter().map(|value| -value));
        if rows.y()[row] + shift <= 0.0 {
            return Err(ModelError::NoLogarithm { row: rows.ids()[row], value: rows.y()[row], shift }.into());
        }
        let logarithms = Vec::from_iter(rows.y().iter().map(|value| (value + shift).ln()));
        if first_non_finite(&logarithms).is_some() {
            return Err(ModelError::Overflow.into());
        }
        rows.with_targets(logarithms)
    }

    /// The way back for each of `count` models that were fitted on `rows` of logarithms.
    fn ways_back(
        self,
        rows: &Rows<Regression>,
        count: usize,
        predict: Predict<'_>,
    ) -> Result<Vec<Result<Exponential>>> {
        let factors = if self.is_median { vec![Ok(0.0); count] } else { log_factors(rows, count, predict)? };
        Ok(factors.into_iter().map(|factor| Ok(Exponential { log_factor: factor?, shift: self.shift })).collect())
    }
}

impl<M: Model<Regression>> Model<Regression> for LogTarget<M> {
    type Fitted = FittedLogTarget<M::Fitted>;

    fn describe(&self) -> Description {
        self.settings.mark(self.model.describe())
    }

    fn fit(&self, rows: &Rows<Regression>) -> Result<Self::Fitted> {
        let rows = self.settings.logarithms(rows)?;
        let model = self.model.fit(&rows)?;
        let predict = |training: Option<&Rows<Regression>>, inputs: &Inputs<'_>| match training {
            Some(training) => vec![self.model.fit(training).and_then(|model| model.predict(inputs))],
            None => vec![model.predict(inputs)],
        };
        let back = self.settings.ways_back(&rows, 1, &predict)?.remove(0)?;
        Ok(FittedLogTarget { model, back })
    }
}

impl<F: Family<Regression>> Family<Regression> for LogTarget<F> {
    type Fitted = FittedLogTarget<F::Fitted>;

    fn size(&self) -> usize {
        self.model.size()
    }

    fn describe_member(&self, member: usize) -> Description {
        self.settings.mark(self.model.describe_member(member))
    }

    fn fit_members(&self, rows: &Rows<Regression>, members: &[usize]) -> Result<Vec<Result<Self::Fitted>>> {
        let rows = self.settings.logarithms(rows)?;
        let fitted = fit_guarded(&self.model, &rows, members)?;
        let predict = |training: Option<&Rows<Regression>>, inputs: &Inputs<'_>| {
            let by = |fits: &[Result<F::Fitted>]| for_usable(fits, |fits| predict_guarded(&self.model, fits, inputs));
            match training.map(|training| fit_guarded(&self.model, training, members)) {
                Some(Ok(inner)) => by(&inner),
                Some(Err(cause)) => vec![Err(cause); members.len()],
                None => by(&fitted),
            }
        };
        let ways_back = self.settings.ways_back(&rows, members.len(), &predict)?;
        let each = fitted.into_iter().zip(ways_back);
        Ok(each.map(|(model, back)| Ok(FittedLogTarget { model: model?, back: back? })).collect())
    }

    fn predict_members(
        &self,
        fitted: &[&Self::Fitted],
        inputs: &Inputs<'_>,
    ) -> Result<Vec<Result<Predictions<Regression>>>> {
        let models = Vec::from_iter(fitted.iter().map(|member| &member.model));
        let each = predict_guarded(&self.model, &models, inputs)?.into_iter().zip(fitted);
        Ok(each.map(|(logarithms, member)| member.back.apply(logarithms?, inputs)).collect())
    }

    fn proposer(&self) -> Option<Box<dyn Proposer>> {
        self.model.proposer()
    }

    fn shares_work(&self) -> bool {
        self.model.shares_work()
    }
}

/// Maps a predicted logarithm to `exp(logarithm + log_factor) − shift`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Exponential {
    pub log_factor: f64,
    pub shift: f64,
}

impl Exponential {
    fn apply(self, logarithms: Predictions<Regression>, inputs: &Inputs<'_>) -> Result<Predictions<Regression>> {
        logarithms.check(inputs.len(), 0, &|row| inputs.id(row))?;
        let value = |(row, &logarithm): (usize, &f64)| match (logarithm + self.log_factor).exp() - self.shift {
            value if value.is_finite() => Ok(value),
            _ => Err(ModelError::LogarithmTooLarge { row: inputs.id(row), logarithm }.into()),
        };
        logarithms.values().iter().enumerate().map(value).collect::<Result<_>>().map(Predictions::new)
    }
}

/// A fitted [`LogTarget`].
#[derive(Debug, Clone)]
pub struct FittedLogTarget<P> {
    pub(crate) model: P,
    pub(crate) back: Exponential,
}

impl<P> FittedLogTarget<P> {
    /// The fitted model inside, which predicts logarithms.
    pub fn model(&self) -> &P {
        &self.model
    }
}

impl<P: Predictor<Regression>> Predictor<Regression> for FittedLogTarget<P> {
    fn predict(&self, inputs: &Inputs<'_>) -> Result<Predictions<Regression>> {
        self.back.apply(self.model.predict(inputs)?, inputs)
    }

    fn part(&self) -> Option<Part<'_, Regression>> {
        Part::new(&self.back, vec![&self.model])
    }
}
