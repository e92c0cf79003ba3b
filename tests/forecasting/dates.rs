//! A cut-off date gets the time that a row of that date has.

use heldout::data::TimeUnit::{self, *};

use super::*;

fn read(text: &str, time: &[(&str, TimeUnit)]) -> Dataset<Regression> {
    let csv = Csv::from_reader(text.as_bytes()).unwrap().keep(["x"]);
    time.iter().fold(csv, |csv, &(column, unit)| csv.time(column, unit)).regression("y").unwrap().0
}

#[test]
fn a_date_has_the_time_of_its_row_however_the_file_spells_it() -> Result<()> {
    let text = "at,european,year,month,day,hour,x,y\n2023-12-31T23:00,31/12/2023,2023,12,31,23,0.5,1\n2024-03-01T06:00,01/03/2024,2024,3,1,6,0.25,2\n";
    let layouts: [&[(&str, TimeUnit)]; 10] = [
        &[("at", Years)],
        &[("at", Months)],
        &[("at", Days)],
        &[("at", Milliseconds)],
        &[("european", Days)],
        &[("european", Days), ("hour", Hours)],
        &[("year", Years)],
        &[("year", Years), ("month", Months)],
        &[("year", Years), ("month", Months), ("day", Days)],
        &[("year", Years), ("month", Months), ("day", Days), ("hour", Hours)],
    ];
    for time in layouts {
        let data = read(text, time);
        let cut_off = data.time_of("2024-03-01 06:00")?;
        assert_eq!(cut_off, data.structure().times().unwrap()[1], "{time:?}");
        assert_eq!(data.hold_out(Holdout::since(cut_off))?.1.len(), 1);
    }
    // 1 March 2024 is 19,783 days after 1 January 1970.
    assert_eq!(read(text, &[("european", Days)]).time_of("01/03/2024")?, 19_783);
    assert_eq!(read(text, &[("at", Hours)]).time_of("2024-03-01T06:00+02:00")?, 19_783 * 24 + 4);
    Ok(())
}

#[test]
fn what_is_not_one_date_or_has_no_calendar_is_refused() {
    let text = "day,step,x,y\n2024-01-05,1,0.5,1\n2024-01-06,2,0.25,2\n";
    for text_given in ["01/03/2024", "2024-02-30", "18:00", "", "soon\x1b"] {
        let found = message(read(text, &[("day", Days)]).time_of(text_given));
        assert!(found.contains("is no date, or could be more than one") && !found.contains('\x1b'), "{found}");
    }
    for data in [read(text, &[("step", Days)]), read(text, &[]), dataset(&random_rows(1))] {
        assert!(message(data.time_of("2024-01-06")).ends_with("give the time as a number"));
    }
}
