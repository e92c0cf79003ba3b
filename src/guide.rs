//! The manual. Start with the [`tutorial`], and then pick the guide for your task.
//!
//! | Task | Guides |
//! |---|---|
//! | Prepare the rows | [`data`], [`groups_and_time`] |
//! | Choose a model | [`candidates`], [`rare_classes`], [`tuning`] |
//! | Use your own code | [`own_models`], [`splits_and_metrics`], [`from_scikit_learn`] |
//! | Rely on the result | [`trust`], [`shipping`] |
//!
//! The appendices are [`formats`], [`simulations`], [`performance`] and [`architecture`].

/// Where the links between pages lead in rustdoc.
///
/// A page defines each label as a file, for a code host. Markdown takes a label's first definition, so these go before it.
macro_rules! links {
    () => {
        "
[tutorial]: crate::guide::tutorial
[data]: crate::guide::data
[groups-and-time]: crate::guide::groups_and_time
[candidates]: crate::guide::candidates
[rare-classes]: crate::guide::rare_classes
[tuning]: crate::guide::tuning
[own-models]: crate::guide::own_models
[splits-and-metrics]: crate::guide::splits_and_metrics
[trust]: crate::guide::trust
[shipping]: crate::guide::shipping
[from-scikit-learn]: crate::guide::from_scikit_learn
[formats]: crate::guide::formats
[simulations]: crate::guide::simulations
[performance]: crate::guide::performance
[architecture]: crate::guide::architecture

"
    };
}

// Every page is always documented, so that links to it resolve. Its doctests run only with the features that they use.

#[cfg(any(not(doctest), feature = "serde"))]
#[doc = concat!(links!(), include_str!("../docs/tutorial.md"))]
pub mod tutorial {}

#[cfg(any(not(doctest), feature = "serde"))]
#[doc = concat!(links!(), include_str!("../docs/data.md"))]
pub mod data {}

#[doc = concat!(links!(), include_str!("../docs/groups-and-time.md"))]
pub mod groups_and_time {}

#[doc = concat!(links!(), include_str!("../docs/candidates.md"))]
pub mod candidates {}

#[doc = concat!(links!(), include_str!("../docs/rare-classes.md"))]
pub mod rare_classes {}

#[cfg(any(not(doctest), feature = "serde"))]
#[doc = concat!(links!(), include_str!("../docs/tuning.md"))]
pub mod tuning {}

#[cfg(any(not(doctest), all(feature = "linfa", feature = "serde", feature = "smartcore")))]
#[doc = concat!(links!(), include_str!("../docs/own-models.md"))]
pub mod own_models {}

#[doc = concat!(links!(), include_str!("../docs/splits-and-metrics.md"))]
pub mod splits_and_metrics {}

#[doc = concat!(links!(), include_str!("../docs/trust.md"))]
pub mod trust {}

#[cfg(any(not(doctest), all(feature = "plot", feature = "serde")))]
#[doc = concat!(links!(), include_str!("../docs/shipping.md"))]
pub mod shipping {}

#[doc = concat!(links!(), include_str!("../docs/from-scikit-learn.md"))]
pub mod from_scikit_learn {}

#[doc = concat!(links!(), include_str!("../docs/formats.md"))]
pub mod formats {}

#[doc = concat!(links!(), include_str!("../docs/simulations.md"))]
pub mod simulations {}

#[doc = concat!(links!(), include_str!("../docs/performance.md"))]
pub mod performance {}

#[doc = concat!(links!(), include_str!("../docs/architecture.md"))]
pub mod architecture {}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod readme {}
