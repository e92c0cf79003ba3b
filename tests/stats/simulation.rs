use crate::stats::studies::{Effort, Figure, STUDIES, Study, intervals};

fn assert_met(study: &Study) {
    let figures = (study.run)(Effort::Quick).unwrap();
    assert!(!figures.is_empty(), "{} measured nothing", study.name);
    let misses = Vec::from_iter(figures.iter().filter(|figure| !figure.is_met()).map(Figure::to_string));
    assert!(misses.is_empty(), "{}\n{}", study.question, misses.join("\n"));
}

#[test]
fn the_quick_simulation_meets_every_target() {
    STUDIES.iter().filter(|study| study.name != "tables").for_each(assert_met);
}

#[test]
#[ignore = "needs the folder of tables that HELDOUT_TABLES names"]
fn intervals_hold_on_samples_of_real_tables() {
    assert_met(STUDIES.iter().find(|study| study.name == "tables").unwrap());
}

#[test]
fn the_quick_simulation_catches_intervals_that_are_too_narrow() {
    let figures = intervals::at_level(Effort::Quick, 0.85).unwrap();
    let missed = figures.iter().filter(|figure| !figure.is_met()).count();
    assert!(2 * missed > figures.len(), "{missed} of {}", figures.len());
}
