#!/usr/bin/env bash
# What the crate costs the programs that use it: the CPU time to rebuild the README's first program after an edit, and the
# time that selections take when only the dependencies are optimised.
#
# Usage: benches/user_build.sh [CRATE_FOLDER]
set -euo pipefail
crate=$(realpath "${1:-$(dirname "$0")/..}")
mkdir -p "$crate/target/user_build/src/bin"
cd "$crate/target/user_build"

cat > Cargo.toml <<END
[package]
name = "user"
edition = "2024"

[dependencies]
heldout = { path = "$crate" }

[workspace]
END
cp "$crate/Cargo.lock" .
awk '/^```rust/ { inside = 1; next } inside && /^```/ { exit } inside' "$crate/README.md" > src/bin/readme.rs
cat > src/bin/selections.rs <<'END'
use heldout::{ndarray::Array2, prelude::*};

fn main() -> heldout::Result<()> {
    let x = Array2::from_shape_fn((50_000, 8), |(row, column)| ((row * row + 7) as f64 * (column as f64 + 1.37)).sin());
    let y = &x.column(0) + &x.column(1) + &x.column(7).mapv(|x| (99.0 * x).sin());
    let (classes, numbers) = (Dataset::classification(&x, y.mapv(|y| y > 0.0))?, Dataset::regression(&x, y)?);
    let start = std::time::Instant::now();
    let selector = ModelSelector::new(MeanAbsoluteError).candidates(Ridge::path()).candidates(Tree::depths(1..=8));
    let (selection, test) = selector.run(numbers)?;
    let mut text = format!("{selection}{}", test.evaluate(&selection)?);
    let selector = ModelSelector::new(LogLoss).candidates(Logistic::path()).candidates(Knn::neighbors([15, 45]));
    let (selection, test) = selector.report(Accuracy).run(classes)?;
    text += &format!("{selection}{}", test.evaluate(&selection)?);
    println!("{:.2} s for {} lines", start.elapsed().as_secs_f64(), text.lines().count());
    Ok(())
}
END

cargo build -q --release --bin readme
TIMEFORMAT='Release build after an edit: %U s user, %S s system'
for _ in 1 2 3; do
    echo >> src/bin/readme.rs
    time cargo build -q --release --bin readme
done
for level in 3 0; do
    echo -n "Selections from a program at opt-level $level: "
    cargo run -q --release --bin selections --config "profile.release.package.user.opt-level=$level"
done
