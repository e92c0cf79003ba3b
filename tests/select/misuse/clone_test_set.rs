use heldout::prelude::*;

fn copy(test: TestSet<Regression>) {
    let _ = test.clone();
}

fn main() {}
