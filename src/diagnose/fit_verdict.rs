/// How a candidate fits, judged beside the other candidates and a constant.
///
/// # The rules
///
/// A score's *error* is its distance from the metric's best value, or from zero if it states no range. A candidate is
/// *behind* if it does not tie with the top one, and is worse by over 5% of the top one's error. A gap is *large* if it
/// is over half of the validation error, and over two standard errors. That of a forest, boosting or a blend never is,
/// since they fit their training rows closely at any setting.
///
/// With fewer than 20 distinct validation rows, or where a comparison fails, there is too little data. If the top
/// candidate clearly beats the constant, after the correction for choosing it, or if the metric gives a constant no
/// score, the first row that applies gives the verdict:
///
/// | The candidate | Verdict |
/// |---|---|
/// | is behind, and over 5% worse than the best of its own model, which is more flexible | `Underfits` |
/// | is the same, but the best of its model is more restrained | `Overfits` |
/// | is behind, and the remedy for its under- or overfitting was tried and did worse | `Outclassed` |
/// | is behind, mostly on validation rows, but is an ensemble or has a training score worse than the top validation score | `Outclassed` |
/// | is behind, and at least half of that shows on training rows | `Underfits` |
/// | is behind, and most of it shows only on validation rows | `Overfits` |
/// | has a large gap of over a tenth of the constant's error, as does the top one, and no more restrained candidate was tried | `Overfits` |
/// | trails the top one by over 25% of its error and 10% of the constant's, but not clearly, or does not beat the constant | `TooLittleData` |
/// | has a large gap | `FitsDespiteGap` |
/// | is none of these | `FitsWell` |
///
/// A more restrained candidate is one whose training score is worse by over half of the top one's gap, or a simpler one
/// of the same model that is behind. If the top candidate does not clearly beat the constant:
///
/// | The candidate | Verdict |
/// |---|---|
/// | beats the constant on training rows, and is clearly worse on validation rows by over a tenth of its error | `Overfits` |
/// | seems, after the correction, to remove over a tenth of the constant's error | `TooLittleData` |
/// | is neither | `NoBetterThanConstant` |
///
/// Where one class has two thirds of the rows, a metric such as accuracy may not beat a constant despite a strong
/// signal. A printed selection then advises ranking by log loss.
///
/// # Limits
///
/// - Scores cannot tell noise from a pattern that every candidate misses. If all are too rigid, the best still fits
///   well, so list one flexible model.
/// - A lone flexible model with a large gap is said to overfit, though it may be the best there is. List a simpler rival.
/// - Leaks look like good fits: copies of a row on both sides of a fold, or undeclared groups, hide overfitting.
/// - With times, the gap includes drift, which regularisation will not cure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FitVerdict {
    /// It beats a constant, and no candidate is clearly better.
    FitsWell,
    /// The same, though it loses most of its training score on new rows.
    FitsDespiteGap,
    /// It is clearly behind, and too rigid: a more flexible member of its model does better, or its training score is
    /// poor too.
    Underfits,
    /// It is too flexible: a more restrained member of its model does better, or nothing shows its large gap to be
    /// needed.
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
