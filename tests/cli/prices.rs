//! A price, and the pages that a customer and the bench are handed.

use crate::{TestDir, quote::pdf_text};
use image::{Rgba, RgbaImage};

const QUICK: &str = "--samples 1 --surroundings none --occlusion=false --shadow 0";

fn shop() -> TestDir {
    TestDir::new().with("../../examples/prices.toml", "shop/prices.toml")
}

fn edit_list(dir: &TestDir, from: &str, to: &str) {
    dir.write("shop/prices.toml", String::from_utf8(dir.read("shop/prices.toml")).unwrap().replace(from, to));
}

/// The text of each page, with single spaces.
fn pages(dir: &TestDir, name: &str) -> Vec<String> {
    let text = pdf_text(dir, name);
    text.split_terminator('\x0c').map(|page| page.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[track_caller]
fn assert_has(text: &str, wanted: &[&str], unwanted: &[&str]) {
    wanted.iter().for_each(|words| assert!(text.contains(words), "no {words:?} in {text}"));
    unwanted.iter().for_each(|words| assert!(!text.contains(words), "{words:?} in {text}"));
}

#[test]
fn the_text_the_json_and_the_csv_have_one_total_and_no_costs() {
    let (dir, line) = (shop(), "inspect oval --gem sapphire --part-carat 0=2 --prices shop/prices.toml");
    // 2 ct at 950, with 80% on top, and 8.25% on that.
    let price = &dir.json(line)["price"];
    assert_eq!(
        [&price["lines"][0]["amount"], &price["tax"]["amount"], &price["total"]],
        ["3420.00", "282.15", "3702.15"]
    );
    let told = dir.succeed(&format!("{line} -o a.csv")).stdout;
    assert_has(&told, &["$3,702.15"], &["950", "80%"]);
    assert_has(&String::from_utf8(dir.read("a.csv")).unwrap(), &["\ntotal,USD,,,,,,,,,,,3702.15,"], &["950", "80%"]);
    assert_has(&price.to_string(), &[], &["950", "80%"]);
    assert_has(&dir.succeed(&format!("{line} --costs")).stdout, &["2.00 ct at 950 = $1,900.00, + 80%"], &[]);

    dir.run(&format!("{line} -o a.pdf --quote-date 3/4/2027")).assert_refused(2, &["--quote-date", "2027-03-31"]);
    dir.run("inspect ring --prices none.toml").assert_refused(1, &["none.toml", "no such file"]);
    edit_list(&dir, "casting-loss", "casting-los");
    dir.run(line).assert_refused(1, &["prices.toml", "line 23", "casting-los"]);
}

#[test]
fn the_customer_is_told_of_the_order_and_the_bench_of_the_file() {
    let dir = shop().with("../../meshes/ring.glb", "draft-7.glb");
    RgbaImage::from_pixel(40, 40, Rgba([200, 0, 100, 255])).save(dir.path("shop/logo.png")).unwrap();
    edit_list(&dir, "# logo", "logo");
    let order = "inspect draft-7.glb --prices shop/prices.toml --metal 18K --colour-grade G --clarity VS1 --ring-size UKP \
        --engrave A♥B∞ --customer <Zoë&李> --quote-date 2027-12-15 --quote-number Q-17";
    let total = dir.json(&format!("{order} -o a.pdf -o a.svg -o a.png {QUICK}"))["price"]["total"].clone();
    let [customer, bench] = &pages(&dir, "a.pdf")[..] else { panic!("it has not two pages") };
    let shop = ["Example Jewellers", "<Zoë&李>", "Q-17", "15 December 2027", "14 January 2028", "18K yellow gold"];
    assert_has(customer, &shop, &["draft-7", "--", "latinum", "6400", "66.50", "80%"]);
    assert_has(customer, &["UK P", "A♥B∞", "colour G, clarity VS1", "Sizing", "$12,000.00"], &[]);
    assert_has(&customer.replace(',', ""), &[total.as_str().unwrap()], &[]);
    assert_has(bench, &["draft-7.glb", "Q-17", "Ø 17.9", "7.40 mm", "Stone map", "platinum"], &["$"]);
    roxmltree::Document::parse(&String::from_utf8(dir.read("a.svg")).unwrap()).unwrap();
    assert_eq!(dir.picture("a.png")[(130, 130)], Rgba([200, 0, 100, 255]));
    dir.run(&format!("{order} --pages bench -o shop/logo.png")).assert_refused(1, &["is an input"]);
}

#[test]
fn an_assumed_scale_is_said_on_every_page_and_has_no_total() {
    let dir = shop();
    dir.succeed(&format!("inspect pear --prices shop/prices.toml -o a.pdf {QUICK}"));
    let [customer, bench] = &pages(&dir, "a.pdf")[..] else { panic!("it has not two pages") };
    assert_has(customer, &["Loose diamond", "to be confirmed", "true size"], &["$", " mm", " ct"]);
    assert_has(bench, &["8.12 mm (assumed)", "--scale-to"], &[]);
}

#[test]
fn a_guessed_scale_makes_an_estimate_though_it_is_an_added_file_s() {
    let dir = shop();
    dir.write("band.obj", crate::quote::tube("Platinum", [8.66, 10.66], [0.0, 3.0]));
    for (input, is_estimate) in [("band.obj --units mm", false), ("band.obj", true), ("ring --add band.obj", true)] {
        let price = &dir.json(&format!("inspect {input} --prices shop/prices.toml"))["price"];
        assert!(price["total"].is_string() && price["is_estimate"] == is_estimate, "{input}: {price}");
        assert_eq!(price["caveats"].to_string().contains("scale"), is_estimate);
    }
}

#[test]
fn a_long_list_goes_on_to_more_pages_and_every_stone_is_on_the_map() {
    let (dir, count) = (shop(), 70);
    let stone = |number: u32| {
        let (side, x, z) = (4.0 + 0.1 * f64::from(number), 12 * (number % 10), 12 * (number / 10));
        let corners = [[0.0, 0.0, 0.0], [side, 0.0, 0.0], [0.0, 0.5 * side, 0.0], [0.0, 0.0, 0.75 * side]];
        let corners = corners.map(|[a, b, c]| format!("v {} {b} {}\n", a + f64::from(x), c + f64::from(z)));
        corners.concat() + "f -4 -2 -3\nf -4 -3 -1\nf -3 -2 -1\nf -2 -4 -1\n"
    };
    dir.write("parcel.obj", "usemtl Amethyst\n".to_string() + &(0..count).map(stone).collect::<String>());
    dir.succeed(&format!(
        "inspect parcel.obj --units mm --prices shop/prices.toml --customer Ada -o a.pdf -o a.svg {QUICK}"
    ));
    let all = pages(&dir, "a.pdf");
    let (customer, bench) = all.split_at(all.iter().position(|page| page.contains("Bench sheet")).unwrap());
    assert!(customer.len() > 1 && bench.len() > 1 && all.iter().all(|page| page.contains("Ada")));
    assert_eq!(customer.concat().matches("Amethyst, fancy cut").count(), count as usize);
    assert_eq!(bench.concat().matches("amethyst").count(), count as usize);
    assert_eq!(String::from_utf8(dir.read("a.svg")).unwrap().matches("<circle").count(), count as usize);
}

#[test]
fn a_customer_is_in_no_page_for_the_web_and_a_sale_outdates_no_picture() {
    let (dir, sale) = (shop(), "--prices shop/prices.toml --customer Lovelace");
    let render = "render round -o a.png --size 8 --samples 1 --skip-up-to-date";
    dir.succeed(render);
    assert_has(&dir.succeed(&format!("{render} {sale}")).stderr, &["1 up to date", "--customer has no effect"], &[]);
    let notes = dir.succeed(&format!("export round -o page --engine web --size 16 --samples 1 {sale}")).stderr;
    assert_has(&notes, &["--customer has no effect"], &["--prices has no effect"]);
    for name in dir.names_in("page").iter().filter(|name| dir.path(&format!("page/{name}")).is_file()) {
        assert_has(&String::from_utf8_lossy(&dir.read(&format!("page/{name}"))), &[], &["Lovelace", "prices.toml"]);
    }
}

#[test]
fn only_work_that_is_done_is_charged() {
    let dir = TestDir::new().with("../../examples/prices.toml", "prices.toml");
    let charges = |line: &str| {
        dir.json(&format!("inspect {line} --engrave Hi --prices prices.toml"))["price"]["lines"].to_string()
    };
    let [sized, as_it_is, loose] =
        ["ring --ring-size US7", "ring --ring-size US6", "round --part-carat 0=1"].map(charges);
    assert!(sized.contains("resizing") && !as_it_is.contains("resizing"));
    assert!(as_it_is.contains("engraving") && !loose.contains("engraving"));
}
