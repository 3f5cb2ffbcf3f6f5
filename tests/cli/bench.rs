use crate::TestDir;

#[test]
fn the_benchmark_gives_accuracy_beside_each_time_and_plots_them() {
    let dir = TestDir::new().with("lopsided.glb", "own.glb");
    let report = dir.json("bench 1000-facets 200-stone-ring own.glb --tracers baked --size 48x48 -o plot.svg");
    let scenes = report["scenes"].as_array().unwrap();
    assert_eq!((&scenes[0]["facets"], &scenes[1]["stones"], scenes.len()), (&1000.into(), &200.into(), 3));
    for result in scenes.iter().map(|scene| &scene["tracers"][0]) {
        assert!(result["pixels_right"].as_f64().unwrap() > 97.0, "{result}");
        assert!(result["shading_ms"]["median"].is_f64() && result["frame_ms"]["high"].is_f64());
    }
    let moving = &scenes[1]["surroundings"][0];
    assert!(moving["moving_error"].is_f64() && moving["frame_milliseconds"].is_f64(), "{moving}");
    assert!(String::from_utf8(dir.read("plot.svg")).unwrap().contains("baked"));
    assert_eq!(dir.json("bench own.glb --first-frame --size 16x16")["inputs"][0]["stones"], 1);
    assert_eq!(dir.json("bench own.glb round --catalogue --size 16x16 --samples 1")["pictures"], 8);
}
