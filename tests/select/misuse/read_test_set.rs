use heldout::prelude::*;

fn by_field(test: TestSet<Regression>) {
    let _ = test.table;
}

fn by_method(test: TestSet<Regression>) {
    let _ = test.rows();
}

fn main() {}
