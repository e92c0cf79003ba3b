//! Pipelines, their steps, and the wrappers for rare classes.

mod defaults;
mod encodings;
mod pairs;
mod pipeline;
mod rare_classes;
mod spy;
mod steps;
mod thresholds;
