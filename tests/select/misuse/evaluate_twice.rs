use heldout::prelude::*;

fn look_twice(test: TestSet<Regression>, selection: &Selection<Regression>) {
    let _ = test.evaluate(selection);
    let _ = test.evaluate(selection);
}

fn main() {}
