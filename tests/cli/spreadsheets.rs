//! Lists of pieces, as shops keep them.

use crate::TestDir;
use serde_json::Value;

/// Each row's SKU, gem and carats.
fn quoted(dir: &TestDir, list: &str) -> Vec<String> {
    let row = |own: &Value| {
        format!("{} {} {:.1}", own["sku"], own["stone_list"][0]["gem"], own["total_carats"].as_f64().unwrap())
    };
    let mut rows: Vec<String> =
        dir.json(&format!("inspect --skus {list}"))["done"].as_array().unwrap().iter().map(row).collect();
    rows.sort();
    rows.iter().map(|row| row.replace('"', "")).collect()
}

#[test]
fn a_list_is_the_same_however_it_is_saved() {
    let dir = TestDir::new().with("lists/shop.xlsx", "shop.xlsx");
    let wanted = ["1001 ruby 1.5", "Crème diamond 1.0"];
    let lists: [&[u8]; 4] = [
        "sku,input,gem,part-carat\n1001,round,ruby,centre=1.5\nCrème,oval,,\n".as_bytes(),
        b"sku;Prix, en \x80;input;gem;part-carat\r\n1001;12,50;round;Ruby;centre=1,5\r\nCr\xe8me;9,90;oval\r\n",
        "Spring\r\rSKU\tSize\tStone\tInput\tGem\tPart carat\r1001\t7\tRuby\tround\truby\tcentre=1.5\t\t\rCrème\t7x5\t1 ct\toval".as_bytes(),
        "note,sku,input,gem,part-carat,note\n\"two\nlines, 18\"\"\",1001,round,ruby,centre=1.5\n18\" chain,Crème,oval\n".as_bytes(),
    ];
    for list in lists {
        dir.write("a.csv", list);
        assert_eq!(quoted(&dir, "a.csv"), wanted, "{}", String::from_utf8_lossy(list));
    }
    assert_eq!(quoted(&dir, "shop.xlsx"), wanted);
    dir.succeed("inspect --skus shop.xlsx -o quotes/{sku}.csv");
    assert_eq!(dir.names_in("quotes"), ["1001.csv", "Crème.csv"]);
}

#[test]
fn a_column_called_size_is_the_pictures_only_if_it_could_be() {
    let dir = TestDir::new();
    let width = |size: &str| {
        dir.write("a.csv", format!("input,size\nround,{size}\n"));
        dir.succeed("render --skus a.csv -o a.png --size 16 --samples 1 --surroundings none");
        dir.picture("a.png").width()
    };
    assert_eq!(["54", "N½", "120x100"].map(width), [16, 16, 120]);
}

#[test]
fn a_fault_names_its_row_and_loses_no_other() {
    let dir = TestDir::new();
    let faults = [
        ("sku,input,chain\n\na,round,\"12 inch\nb,oval,none\n", ["row 3", "quote"]),
        ("sku,input,chain\na,round,\"12 inch\nb,oval,none\nc,pear,14\"\n", ["row 2", "quote"]),
        ("input,gem,Gem\nround,ruby,emerald\n", ["`gem`", "twice"]),
        ("input,note\nround,\"a\nb\"\nround,c,d\n", ["row 3", "3 cells"]),
        ("input,finish\nring,satin\nring,satn\n", ["row 3", "satn"]),
        ("input\nround\nlost.glb\n", ["row 3", "lost.glb"]),
    ];
    for (list, words) in faults {
        dir.write("a.csv", list);
        let ran = dir.run("inspect --skus a.csv");
        assert!(ran.status == 1 && words.iter().all(|word| ran.stderr.contains(word)), "{list}: {}", ran.stderr);
    }
    dir.write("a.xlsx", "input\nround\n");
    dir.run("inspect --skus a.xlsx").assert_refused(1, &["a.xlsx", "no workbook"]);
}
