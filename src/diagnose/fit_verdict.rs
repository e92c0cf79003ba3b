/// How a candidate fits, judged beside the other candidates and a constant.
///
/// The [guide](crate::guide::diagnosis) states each rule, and when it does not hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FitVerdict {
    /// It beats a constant, and no candidate is clearly better.
    FitsWell,
    /// The same, though it loses most of its training score on new rows.
    FitsDespiteGap,
    /// It is clearly behind, and too rigid: a more flexible member of its model does better, or its training score is poor too.
    Underfits,
    /// It is too flexible: a more restrained member of its model does better, or nothing shows its large gap to be needed.
    Overfits,
    /// It is clearly behind another model, and tuning its own does not help.
    Outclassed,
    /// No candidate clearly beats a constant, and this one does not look as if it would with more rows.
    NoBetterThanConstant,
    /// There are very few validation rows, or a difference that would matter is within the noise.
    TooLittleData,
    /// Its score says how it is used, not how it fits: it has a threshold, or misses the metric's bound.
    NotJudged,
}

impl FitVerdict {
    /// What to try next, as a sentence.
    pub fn advice(self) -> &'static str {
        match self {
            Self::FitsWell => "Keep it; further gains are likelier from new features or another kind of model.",
            Self::FitsDespiteGap => {
                "Ignore its training score; more rows, or an average of many such fits, may do better still."
            }
            Self::Underfits => "Give it more capacity or less regularisation; more rows will not help.",
            Self::Overfits => "Give it more regularisation, less capacity or more rows.",
            Self::Outclassed => "Use another kind of model.",
            Self::NoBetterThanConstant => "Look for features that carry signal, or try another kind of model.",
            Self::TooLittleData => "Get more rows before trusting this ranking.",
            Self::NotJudged => "To see how it fits, rank the model alone by `LogLoss`.",
        }
    }
}
