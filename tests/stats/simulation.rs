use crate::stats::studies::{Effort, STUDIES};

#[test]
fn the_quick_simulation_meets_every_target() {
    let mut misses = Vec::new();
    for study in STUDIES {
        let figures = (study.run)(Effort::Quick).unwrap();
        assert!(!figures.is_empty(), "{} measured nothing", study.name);
        let missed = figures.iter().filter(|figure| !figure.is_met());
        misses.extend(missed.map(|figure| format!("{} {figure}", study.question)));
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}
