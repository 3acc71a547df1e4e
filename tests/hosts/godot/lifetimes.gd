extends "suite.gd"


func test_a_missing_world_gives_one_warning() -> void:
	var player := play(tone(400))
	world.free()
	begin_warnings()
	player.play()
	player.volume_db = -3.0
	player.seek(1.0)
	KnellWorld3D.play_at(tone(400), Vector3.ZERO)
	add_child(KnellOverlay.new())
	for frame in 3:
		await get_tree().process_frame
	check(not player.playing, "it is not playing")
	check_one_warning("no KnellWorld3D")


func test_a_player_pauses_outside_the_tree_and_stops_when_freed() -> void:
	var player := play(tone(400))
	var heard := await level(0.1)
	remove_child(player)
	check_within(await level(0.1), -201, -100, "outside")
	add_child(player)
	check_near(await level(0.1), heard, 0.1, "back")
	player.free()
	check_within(await level(0.1), -201, -100, "freed")
	check(world.get_stats()["playing"] == 0, "its voice has gone")


func test_a_handler_may_free_the_world() -> void:
	for i in 2:
		play(tone(400, 0.05, false)).finished.connect(func() -> void: if world.is_inside_tree(): remove_child(world))
	while world.is_inside_tree():
		world._engine.mix_audio(1.0, FRAME)
		await get_tree().process_frame
	check(KnellWorld3D.current == null, "there is no world")
	world.free()


func test_scene_changes_leak_nothing() -> void:
	world.free()
	get_tree().node_added.disconnect(keep_from_audio_thread)
	var counts: Array[Vector2] = []
	for turn in 12:
		get_tree().current_scene = null
		get_tree().change_scene_to_file("res://main.tscn")
		await get_tree().scene_changed
		var demo := get_tree().current_scene
		for key: Key in [KEY_D, KEY_SPACE, KEY_E]:
			demo.call("press", key)
		KnellWorld3D.play_at("res://tests/sounds/long.ogg", Vector3.ZERO)
		for frame in 5:
			await get_tree().process_frame
		get_tree().unload_current_scene()
		await await_audio(get_tree())
		counts.append(Vector2(Performance.get_monitor(Performance.OBJECT_COUNT), _resident_megabytes()))
	check_near(counts[-1].x - counts[3].x, 0, 0, "objects")
	check_within(counts[-1].y - counts[3].y, -100, 4, "MB")


static func _resident_megabytes() -> float:
	return FileAccess.open("/proc/self/statm", FileAccess.READ).get_line().split(" ")[1].to_float() * 4096 / 1e6
