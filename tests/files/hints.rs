//! Traits, sides and predictions from files.

use hyperprobe::formats::{reagents, scores};
use serde_json::json;

fn read(file: &str, options: scores::Options<'_>) -> Result<Vec<(String, f64)>, String> {
    let read = scores::read(file.as_bytes(), options).map_err(|error| error.to_string())?;
    Ok(read.scores.into_iter().map(|one| (one.items.join("+"), one.score)).collect())
}

#[test]
fn a_table_and_a_matrix_give_the_same_scores() {
    for file in [
        "first,second,dG\na,b,-7.5\nb,c,2\n",
        "a\tb\t-7.5\nb\tc\t2\na\tc\tNA\nc\tc\t1\n",
        "\u{feff}score;x;y\r\n-7,5;a;b\r\n2;b;c\r\n",
        "Docking, second run\n\nfirst,second,dG,Remarks\na,b,-7.5,checked\nb,c,2,checked\nTotal,,-5.5\n",
        "sep=;\n# from the cluster\na;b;-7,5\nb;c;2\n",
        "Pairs\n,a,b,c\na,1,-7.5,\nb,,1,2\nc,,,1\n",
        ",a,b,c\na,1,-7.5,\nb,,1,2\nc,,,1\n",
        "primer,a,b,c\na,,-7.5,\nb,,,2\nc,,,\n",
    ] {
        assert_eq!(read(file, Default::default()), Ok(vec![("a+b".into(), -7.5), ("b+c".into(), 2.0)]), "{file}");
    }
}

#[test]
fn a_doubtful_table_gets_a_question_and_a_bad_score_its_line() {
    let two = "x,y,dG,Tm\na,b,-7.5,60\nb,c,2,55\n";
    assert!(read(two, Default::default()).unwrap_err().starts_with("column: which holds the scores?"));
    assert_eq!(
        read(two, scores::Options { column: Some("Tm"), ..Default::default() }).unwrap()[0],
        ("a+b".into(), 60.0)
    );
    let bad = read("x,y,score\na,b,1\nb,c,2\na,c,high\n", Default::default()).unwrap_err();
    assert!(bad.starts_with(r#"line 4: the score "high""#), "{bad}");
}

#[test]
fn the_other_columns_of_a_list_become_traits_and_one_the_sides() {
    let list = "name,well,role,class,pKa,lot\nHCl,A1,bait,acid,-6,x1\nHBr,A2,Prey,acid,-9,x2\nNaOH,A3,prey,base,,x3\nH2O,A4,,,14,x4\n";
    let options = reagents::Options { side: Some("role"), traits: true, ..Default::default() };
    let read = reagents::read(list.as_bytes(), options).unwrap();
    assert_eq!(json!(read.sides), json!([["HCl"], ["HBr", "NaOH"]]));
    let class = json!({"HCl": "acid", "HBr": "acid", "NaOH": "base"});
    assert_eq!(json!(read.traits), json!({"class": class, "pKa": {"HCl": -6.0, "HBr": -9.0, "H2O": 14.0}}));
    assert!(reagents::read(list.as_bytes(), Default::default()).unwrap().traits.is_empty());
}
