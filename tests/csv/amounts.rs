use super::*;

#[test]
fn amounts_are_numbers_in_the_unit_written() {
    for (cells, unit) in [
        (["$1,234,567.50", "($14.25)", " $-   "], Some("$")),
        (["$ 1,234,567.5", "$ (14.25)", "0"], Some("$")),
        (["£1234567.5", "-£14.25", "£ -"], Some("£")),
        (["1.234.567,50 €", "-14,25 €", "- €"], Some("€")),
        (["R$ 1.234.567,5", "R$ -14,25", "R$ 0,-"], Some("R$")),
        (["₹12,34,567.50", "₹14.25-", "₹0"], Some("₹")),
        (["Rs.12,34,567.50", "Rs.-14.25", "Rs.0"], Some("Rs.")),
        (["CHF 1'234'567.50", "−14.25 CHF", "CHF 0.–"], Some("CHF")),
        (["R 1 234 567.50", "R -14.25", "R 0"], Some("R")),
        (["%1234567,5", "-%14,25", "%0"], Some("%")),
        (["'1234567.5", "'-14.25", "'0"], None),
        (["١٢٣٤٥٦٧٫٥", "-۱۴.۲۵", "०"], None),
        (["1234567.5%", "(14.25 %)", "0"], Some("%")),
        (["1 234 567,5 kg", "-14,25KG", "0 kgs"], Some("kg")),
        (["1.2345675e6 widgets", "-14.25 widgets", "0 widgets"], Some("widgets")),
        ([" 1,234,567.50 ", " (14.25)", " -   "], None),
    ] {
        let (data, summary) = read(column_of(&cells));
        assert_eq!(data.x().column(0).to_vec(), [1_234_567.5, -14.25, 0.0], "{cells:?}");
        assert_eq!(summary.columns[0].unit.as_deref(), unit);
    }
    assert_eq!(shown(read(column_of(&["$1,250", "$980"])).0.x()), "[1250.0, 980.0]");
}

#[test]
fn targets_and_weights_may_have_units() {
    let (data, summary) = read(csv("x,w,y\n1,25%,$3\n2,75%,($4)\n").weights("w"));
    assert_eq!((data.y().to_vec(), data.rows().weights().unwrap()), (vec![3.0, -4.0], &[25.0, 75.0][..]));
    assert!(summary.to_string().ends_with("target in $"));
}

#[test]
fn mixed_units_are_refused() {
    for (cells, unit) in [
        (["$5", "$6", "€7"], "$"),
        (["5kg", "6kg", "7lb"], "kg"),
        (["5 days", "1 day", "2 weeks"], "days"),
        (["5%", "6%", "0.07"], "%"),
        (["1.5k", "2k", "950"], "k"),
        (["5 MW", "6 MW", "7 mW"], "MW"),
        (["5", "6", "7 m"], ""),
    ] {
        let problem = CellProblem::OtherUnit { unit: unit.into() };
        assert_eq!(refusal(column_of(&cells).regression("y")), cell(4, "c", cells[2], problem));
    }
}

#[test]
fn a_word_or_a_bare_dash_among_amounts_is_refused() {
    for odd in ["-", "free", "$1,23,4"] {
        assert_eq!(
            refusal(column_of(&["$5", "$6", odd]).regression("y")),
            cell(4, "c", odd, CellProblem::AmongNumbers)
        );
    }
}

#[test]
fn codes_with_digits_stay_categories() {
    for cells in [
        ["1st", "2nd", "3rd"],
        ["3A", "3B", "4A"],
        ["R1", "R2", "R3"],
        ["4WD", "FWD", "RWD"],
        ["0-9", "10-19", "20-29"],
    ] {
        assert_eq!(read(column_of(&cells)).0.schema().columns()[0].kind(), &levels(&cells));
    }
}
