use super::{money::Currency, *};
use gemcube_core::{Subject, internal::SceneInternals};

const EXAMPLE: &str = r#"version = 1
currency = "GBP"
markup = "100%"
[tax]
name = "VAT"
rate = "20%"
[metal]
casting-loss = "10%"
per-gram = { 18K = 50, "Pt950" = 30.10 }
[stones]
diamond = [
    { mm = "0-2.9", grade = "G/SI", each = 10 },
    { carats = "1.00-1.49", per-carat = 1 },
    { carats = "1.50-1.99", colour = "D-F", per-carat = 9000 },
    { carats = "1.50-1.99", colour = "H-G", clarity = "VS1-SI1", per-carat = 4000, markup = "25%" },
]
pearl = { mm = "5.0-9.9", each = 40 }
[labour]
markup = "0%"
making = { ring = 100 }
setting = [{ mm = "0-2.9", each = 2.5 }, { each = 30 }]
engraving = 10
engraving-per-letter = 0.10
"#;

fn quoted(input: &str, choices: &[(&str, &str)]) -> (Quote, Settings) {
    let settings = choices.iter().fold(Settings::default(), |all, (key, value)| all.with(key, value).unwrap());
    let scene = Subject::open(input).unwrap().scene(&settings).unwrap();
    (Quote::of(scene.model(), &settings.materials), settings)
}

fn priced((quote, settings): &(Quote, Settings), list: &str) -> Price {
    Price::of(quote, settings, &PriceList::parse(list).unwrap())
}

fn amounts(price: &Price) -> Vec<String> {
    price.lines.iter().map(|line| line.amount.as_ref().map_or("none".into(), Money::plain)).collect()
}

/// The sample ring, with a round figure for its metal.
fn ring(choices: &[(&str, &str)]) -> (Quote, Settings) {
    let mut ring = quoted("ring", &[&[("metal", "yellow-gold")], choices].concat());
    ring.0.chosen_metals[0].grams = Some(3.456);
    ring
}

#[test]
fn a_ring_costs_what_is_worked_out_by_hand() {
    let ring = ring(&[("colour-grade", "G"), ("clarity", "VS2"), ("engrave", "Zoe\u{308} ♥ A")]);
    let price = priced(&ring, EXAMPLE);
    // 3.46 g × 1.1 × 50 × 2; 1.50 ct × 4000 × 1.25; 14 × 10 × 2; making; 30 + 14 × 2.5; 10 + 5 × 0.10.
    assert_eq!(amounts(&price), ["380.60", "7500.00", "280.00", "100.00", "65.00", "10.50"]);
    assert_eq!((price.tax.as_ref().unwrap().amount.plain(), price.headline()), ("1667.22".into(), "£10,003.32".into()));
    assert_eq!(price.lines[1].detail, "7.4 mm, 1.50 ct, colour G, clarity VS2");
    assert_eq!(price.lines[2].description, "14 × Diamond, round cut");
    assert_eq!(price.lines[2].detail, "1.4 to 1.8 mm, 0.23 ct in all, G/SI");
    assert!(price.caveats.is_empty() && price.notes.is_empty(), "{:?}", price.notes);

    let included = priced(&ring, &EXAMPLE.replace("name =", "shown = \"included\"\nname ="));
    assert_eq!(amounts(&included), ["456.72", "9000.00", "336.00", "120.00", "78.00", "12.60"]);
    assert_eq!((included.total, included.tax.unwrap().amount), (price.total, price.tax.unwrap().amount));
    let yen = priced(&ring, &EXAMPLE.replace("GBP", "JPY"));
    assert_eq!(amounts(&yen), ["381", "7500", "280", "100", "65", "11"]);
    assert_eq!(yen.headline(), "¥10,004");
}

#[test]
fn what_the_list_lacks_leaves_no_total_and_is_named() {
    let cases = [
        (("metal", "silver"), "`silver`"),
        (("gem", "ruby"), "`ruby`"),
        (("colour-grade", "K"), "1.50 ct, 7.4 mm, K, FL"),
        (("kind", "pendant"), "`making` for `pendant`"),
        (("ring-size", "US8"), "`resizing`"),
    ];
    for (choice, named) in cases {
        let price = priced(&ring(&[choice]), EXAMPLE);
        assert!(price.total.is_none() && price.tax.is_none() && price.headline() == "to be confirmed", "{choice:?}");
        assert!(price.notes.iter().any(|note| note.contains(named)), "{:?}", price.notes);
    }
    assert_eq!(amounts(&priced(&quoted("ring", &[("metal", "#808080")]), EXAMPLE))[0], "none");
}

#[test]
fn an_assumed_scale_has_no_price_and_a_doubt_makes_an_estimate() {
    let assumed = priced(&quoted("round", &[]), EXAMPLE);
    assert!(assumed.total.is_none() && assumed.lines[0].detail.is_empty() && assumed.caveats[0].contains("true size"));
    let loose = priced(&quoted("round", &[("part-carat", "0=1.2")]), EXAMPLE);
    assert_eq!((amounts(&loose), loose.headline()), (vec!["2.40".into()], "£2.88".into()));
    let pearl = priced(&quoted("round", &[("part-gem", "0=pearl"), ("part-carat", "0=3")]), EXAMPLE);
    assert_eq!((pearl.lines[0].detail.as_str(), amounts(&pearl)), ("7.5 mm", vec!["80.00".into()]));

    let mut unsure = ring(&[]);
    unsure.0.doubts.push("Unsure.");
    let price = priced(&unsure, EXAMPLE);
    assert!(price.headline().starts_with("about £") && price.caveats == ["Unsure."]);
    assert!(price.notes[0].contains("priced as colour D") && price.lines[1].detail.ends_with("1.50 ct, colour D"));
}

#[test]
fn money_is_written_as_the_shop_writes_it() {
    let written = |code: &str, sample: Option<&str>| {
        let usual = Currency::of_code(code)?;
        let currency = sample.map_or(Some(usual.clone()), |sample| usual.written_as(sample))?;
        Some(currency.money(Decimal::new(12_345_675_005, 4)).to_string())
    };
    let cases = [
        ("usd", None, "$1,234,567.50"),
        ("JPY", None, "¥1,234,568"),
        ("KWD", None, "KWD 1,234,567.501"),
        ("EUR", Some("1.234,56 €"), "1.234.567,50 €"),
        ("CHF", Some("CHF 1'234.56"), "CHF 1'234'567.50"),
        ("HKD", Some("HK$1,234"), "HK$1,234,568"),
    ];
    cases.into_iter().for_each(|(code, sample, text)| assert_eq!(written(code, sample).unwrap(), text));
    assert!(["1,234,56", "$9.99", "1,235", "123456"].iter().all(|sample| written("USD", Some(sample)).is_none()));
}

#[test]
fn a_bad_list_is_refused_with_its_line_and_cause() {
    let cases = [
        ("version = 1", "", "`version = 1`"),
        ("version = 1", "version = 2\nnew = 1", "line 1: `version` is not 1"),
        ("\"GBP\"", "\"£\"", "line 2: `currency` must be a code"),
        ("markup = \"100%\"", "markup = 2", "line 3: `markup` must be a percentage"),
        ("markup = \"100%\"", "", "it has no `markup`"),
        ("[tax]", "[taxes]", "line 4: `taxes` is not known"),
        ("18K = 50", "18K = 50, yellow-gold = 5", "second name for 18k-yellow-gold"),
        ("18K = 50", "18K = \"1,250\"", "line 9: `18K` must be a plain number"),
        ("18K = 50", "18K = -50", "`18K` must be"),
        ("18K = 50", "18K = nan", "`18K` must be"),
        ("engraving = 10", "engraving = 10,50", "line 22, `engraving = 10,50`"),
        ("D-F", "D-FF", "line 14: `colour` must be a range"),
        ("each = 40", "each = 40, per-carat = 1", "line 17: `pearl` needs one of"),
        ("{ ring =", "{ rings =", "`rings` is no kind"),
    ];
    for (good, bad, cause) in cases {
        let refusal = PriceList::parse(&EXAMPLE.replacen(good, bad, 1)).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn totals_are_those_of_whole_pence_for_any_rates() {
    let (ring, mut random) = (ring(&[]), fastrand::Rng::with_seed(1));
    let half_up = |over: u128, under: u128| (2 * over + under) / (2 * under);
    let pence = |money: &Money| money.plain().replace('.', "").parse::<u128>().unwrap();
    for _ in 0..500 {
        let [per_gram, markup, tax] = [100_000_000, 200_000, 10_000].map(|most| random.u128(..=most));
        let typed = |hundredths: u128| format!("{}.{:02}", hundredths / 100, hundredths % 100);
        let list = EXAMPLE.replace("18K = 50", &format!("18K = {}", typed(per_gram)));
        let list = list.replace("\"20%", &format!("\"{}%", typed(tax))).replacen("100%", &(typed(markup) + "%"), 1);
        let price = priced(&ring, &list);
        let lines: Vec<u128> = price.lines.iter().map(|line| pence(line.amount.as_ref().unwrap())).collect();
        let sum: u128 = lines.iter().sum();
        assert_eq!(lines[0], half_up(346 * 110 * per_gram * (10_000 + markup), 100 * 100 * 10_000), "{list}");
        assert_eq!(pence(&price.total.unwrap()), sum + half_up(sum * tax, 10_000), "{list}");
    }
}

#[test]
fn a_damaged_list_is_refused_or_adds_up_and_never_panics() {
    const SPLINTERS: [&str; 12] = ["", "\"", "[", "}", "-", "9999999999", ".000001", "e30", "é", "\n", "%", "0"];
    let (mut ring, mut random, mut priced) = (ring(&[]), fastrand::Rng::with_seed(2), 0);
    ring.0.chosen_metals[0].grams = Some(9e6);
    for _ in 0..3000 {
        let (mut text, at) = (EXAMPLE.to_string(), random.usize(..EXAMPLE.len() - 2));
        text.replace_range(at..at + random.usize(..3), SPLINTERS[random.usize(..SPLINTERS.len())]);
        let Ok(list) = PriceList::parse(&text) else { continue };
        let price = Price::of(&ring.0, &ring.1, &list);
        let sum: Option<Decimal> = price.lines.iter().map(|line| Some(line.amount.as_ref()?.amount)).sum();
        assert_eq!(price.subtotal.map(|own| own.amount), sum, "{text}");
        priced += usize::from(price.total.is_some());
    }
    assert!(priced > 100, "{priced}");
}
