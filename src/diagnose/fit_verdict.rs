/// How a candidate fits, judged beside the other candidates and a constant.
///
/// The [guide](crate::guide::diagnosis) states each rule, and when it does not hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum FitVerdict {
    /// It beats a constant, and no candidate is clearly better.
    FitsWell,
    /// It is clearly behind the top candidate, mostly because it fits even its training rows worse.
    Underfits,
    /// It loses much of its training score on new rows, and nothing shows that to be a price worth paying.
    Overfits,
    /// No candidate clearly beats a constant, and this one does not look as if it would with more rows.
    NoBetterThanConstant,
    /// There are very few validation rows, or a difference that would matter is within the noise.
    TooLittleData,
}

impl FitVerdict {
    /// What to try next, as a sentence.
    pub fn advice(self) -> &'static str {
        match self {
            Self::FitsWell => "Keep it; further gains are likelier from new features or another kind of model.",
            Self::Underfits => "Give it more capacity or less regularisation; more rows will not help.",
            Self::Overfits => "Give it more regularisation, less capacity or more rows.",
            Self::NoBetterThanConstant => "Look for features that carry signal, or try another kind of model.",
            Self::TooLittleData => "Get more rows before trusting this ranking.",
        }
    }
}
