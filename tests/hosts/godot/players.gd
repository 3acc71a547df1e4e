extends "suite.gd"


func test_has_every_property_of_godots_player_with_its_default() -> void:
	var theirs := AudioStreamPlayer3D.new()
	var ours := KnellPlayer3D.new()
	for property in ClassDB.class_get_property_list(&"AudioStreamPlayer3D", true):
		var key: String = property["name"]
		if property["type"] != TYPE_NIL:
			check(key in ours and ours.get(key) == theirs.get(key), key)
	theirs.free()
	ours.free()


# Both play in real time, so this also shows that the audio thread hears the world.
func test_is_as_loud_on_a_bus_as_godots_player() -> void:
	_play_in_real_time()
	var cases: Array[Dictionary] = [
		{"position": Vector3(0, 0, -2)},
		{"position": Vector3(0, 0, -20), "volume_db": -6.0, "max_distance": 50.0},
		{"position": Vector3(0, 0, -3), "volume_db": -20.0},
		{"position": Vector3(0, 0, -8), "unit_size": 4.0, "attenuation_model": 1},
		{"position": Vector3(0, 0, -8), "unit_size": 4.0, "attenuation_model": 2},
		{"position": Vector3(0, 0, -30), "attenuation_model": 3},
	]
	for properties in cases:
		var ours := play(tone(200), Vector3.ZERO, properties)
		var heard := await _master_db()
		var theirs := AudioStreamPlayer3D.new()
		for key: String in properties:
			theirs.set(key, properties[key])
		theirs.stream = ours.stream
		ours.free()
		add_child(theirs)
		theirs.play()
		check_near(heard, await _master_db(), 0.3, str(properties))
		theirs.free()


func test_passes_through_the_effects_of_its_own_bus_and_no_other() -> void:
	for gain_db: float in [-12.0, -3.0, -6.0, -9.0]:
		var effect := AudioEffectAmplify.new()
		effect.volume_db = gain_db
		AudioServer.add_bus_effect(_add_bus("Down %d" % -gain_db), effect)
	AudioServer.set_bus_send(_add_bus("Steps"), &"Down 3")
	AudioServer.set_bus_volume_db(5, -1.0)
	_add_bus("Plain")
	world.bus = &"Down 12"
	world.set_category_volume_db("effects", -2.0)
	_play_in_real_time()
	var expected_db := {&"Master": -12.0, &"Down 3": -3.0, &"Steps": -4.0, &"Plain": 0.0, &"Down 6": -6.0}
	for bus: StringName in expected_db:
		var player := play(tone(200), Vector3(0, 0, -10), {"bus": bus})
		var gain_db: float = expected_db[bus]
		check_near(await _master_db(), -22.0 + gain_db, 0.2, bus)
		player.free()
	begin_warnings()
	play(tone(200), Vector3(0, 0, -10), {"bus": &"Down 9"})
	check_near(await _master_db(), -22.0, 0.2, "one bus too many")
	check_one_warning('"Down 9" is passed by')
	world.free()
	AudioServer.bus_count = 1


func test_plays_on_with_no_click_when_its_bus_gains_an_effect() -> void:
	var bus := _add_bus("SFX")
	play(tone(400), Vector3(0, 0, -10), {"bus": &"SFX"})
	await capture(0.2)
	AudioServer.add_bus_effect(bus, AudioEffectAmplify.new())
	var sound := PackedVector2Array()
	var side := PackedVector2Array()
	for frame in 12:
		var block := await capture(1 / 60.0)
		side = world._buses.outputs[-1].playback.mix_audio(1.0, FRAME)
		for i in side.size():
			block[i] += side[i]
		sound.append_array(block)
	check_within(roughness_db(sound, 400), -200, -60, "roughness")
	check_near(rms_db(side), -20, 0.2, "dB on its own bus")
	AudioServer.bus_count = 1


func test_follows_the_volume_of_its_own_bus() -> void:
	_add_bus("SFX")
	play(tone(400), Vector3(0, 0, -10), {"bus": &"SFX"})
	var full := await level(0.1)
	AudioServer.set_bus_volume_db(1, -12.0)
	check_near(await level(0.1) - full, -12.0, 0.1, "dB")
	AudioServer.set_bus_mute(1, true)
	check_within(await level(0.1), -201, -100, "muted")
	AudioServer.bus_count = 1


func test_is_heard_from_its_side_by_the_camera_or_a_listener() -> void:
	var player := play(tone(2000), Vector3(10, 0, 0))
	check_within(await _right_over_left(), 15, 200, "on the right")
	player.position.x = -10
	check_within(await _right_over_left(), -200, -15, "moved left")
	var ears := AudioListener3D.new()
	ears.rotation.y = PI
	add_child(ears)
	ears.make_current()
	check_within(await _right_over_left(), 15, 200, "by a listener that faces back")
	world.mode = KnellWorld3D.Mode.HRTF
	check_within(await _right_over_left(), 4, 20, "with HRTF")
	world.mode = KnellWorld3D.Mode.MONO
	check_near(await _right_over_left(), 0, 0.01, "in mono")


func test_a_split_screen_hears_by_the_nearest_camera() -> void:
	play(tone(400), Vector3(1000, 0, -10))
	var far := await level(0.2)
	var second := SubViewport.new()
	second.audio_listener_enable_3d = true
	var eyes := Camera3D.new()
	eyes.position.x = 1000
	second.add_child(eyes)
	add_child(second)
	check_near(await level(), -20, 0.5, "dB")
	second.free()
	check_near(await level(), far, 0.5, "dB once it has gone")


func test_loops_at_its_pitch_with_no_seam() -> void:
	var player := play(tone(1000, 0.05))
	await capture(0.2)
	var sound := await capture(0.3)
	check_near(hertz(sound), 1000, 0.1, "Hz")
	check_within(roughness_db(sound, 1000), -200, -60, "roughness")
	player.pitch_scale = 1.5
	await capture(0.2)
	check_near(hertz(await capture(0.1)), 1500, 0.5, "Hz")


func test_finishes_once_but_not_when_stopped() -> void:
	var ends: Array[int] = []
	var player := play(tone(400, 0.3, false))
	player.finished.connect(func() -> void: ends.append(1))
	await capture(0.2)
	check(player.playing and ends.is_empty(), "playing")
	check_near(player.get_playback_position(), 0.2, 0.04, "seconds")
	await capture(0.3)
	check(not player.playing and ends.size() == 1, "finished")
	player.play()
	await capture(0.1)
	player.stop()
	check_within(await level(0.4), -201, -100, "stopped")
	check(ends.size() == 1, "no signal for a stop")


func test_max_polyphony_stops_the_oldest() -> void:
	var player := play(tone(400), Vector3(0, 0, -10), {"max_polyphony": 3})
	for i in 5:
		player.play()
	await capture(0.2)
	check(world.get_stats()["playing"] == 3, "three play")


func test_emission_angle_turns_with_the_node() -> void:
	var player := play(tone(200), Vector3(0, 0, -10), {"emission_angle_enabled": true})
	var away := await level(0.2)
	player.rotation.y = PI
	check_near(await level(0.2) - away, 12, 0.5, "dB")


func test_pausing_the_tree_spares_only_players_that_always_process() -> void:
	var player := play(tone(400, 2, false))
	await capture(0.2)
	get_tree().paused = true
	check_within(await level(0.3), -201, -100, "paused")
	var menu := play(tone(800), Vector3.ZERO, {"process_mode": PROCESS_MODE_ALWAYS, "spatial": false})
	await capture(0.1)
	check_near(hertz(await capture(0.1)), 800, 1, "the menu's Hz")
	menu.free()
	get_tree().paused = false
	await capture(0.1)
	check_near(hertz(await capture(0.1)), 400, 1, "Hz")
	check_near(player.get_playback_position(), 0.4, 0.06, "seconds")


func test_plays_a_one_shot_with_no_node() -> void:
	KnellWorld3D.play_at("zzfx(...[1,0,600,0,.3,.01])", Vector3(-10, 0, 0))
	await capture(0.1)
	var sound := await capture(0.1)
	check_near(hertz(sound), 600, 1, "Hz")
	check_within(rms_db(sound, Vector2(1, 0)) - rms_db(sound, Vector2(0, 1)), 15, 200, "on the left")
	KnellWorld3D.play_at(tone(400), Vector3.ZERO)
	await capture(0.5)
	check(world.get_stats()["playing"] == 0, "even a loop has ended")


func test_streams_long_music_with_no_gap_and_seeks_in_it() -> void:
	var music := tone(500, 30, false)
	music.data += tone(1000, 30, false).data
	var player := play(music, Vector3.ZERO, {"spatial": false})
	player.seek(10.0)
	await capture(0.2)
	check_within(roughness_db(await capture(2.0), 500), -200, -60, "roughness")
	player.play(29.5)
	await capture(0.3)
	check_near(hertz(await capture(0.1)), 500, 0.5, "before the change")
	await capture(0.2)
	check_near(hertz(await capture(0.1)), 1000, 0.5, "after it")


func test_plays_streams_that_are_made_as_they_go() -> void:
	var random := AudioStreamRandomizer.new()
	random.add_stream(0, tone(700, 0.5, false))
	var player := play(random)
	await capture(0.1)
	var sound := await capture(0.3)
	check_near(hertz(sound), 700, 0.5, "a randomizer's Hz")
	check_within(roughness_db(sound, 700), -200, -55, "roughness")
	await capture(0.4)
	check(not player.playing, "it ends")
	player.stream = AudioStreamPolyphonic.new()
	player.play()
	(player.get_stream_playback() as AudioStreamPlaybackPolyphonic).play_stream(tone(300, 1, false))
	await capture(0.2)
	check_near(hertz(await capture(0.1)), 300, 0.5, "a polyphonic stream's Hz")


func test_plays_an_animations_audio_track() -> void:
	var player := play(null)
	var animation := Animation.new()
	animation.add_track(Animation.TYPE_AUDIO)
	animation.track_set_path(0, get_path_to(player))
	animation.audio_track_insert_key(0, 0.1, tone(900, 0.8, false))
	var library := AnimationLibrary.new()
	library.add_animation(&"beep", animation)
	var animator := AnimationPlayer.new()
	animator.add_animation_library(&"", library)
	add_child(animator)
	animator.play(&"beep")
	await capture(0.3)
	check_near(hertz(await capture(0.1)), 900, 0.5, "Hz")


func test_a_zzfx_resource_follows_its_properties_and_saves_as_a_line() -> void:
	var zzfx := KnellZzfx.new()
	zzfx.line = "zzfx(...[1,0,600,0,.5,.01])"
	zzfx.set(&"frequency", 900)
	check(zzfx.line == "zzfx(...[,0,900,,.5,.01])", zzfx.line)
	ResourceSaver.save(zzfx, "user://beep.tres")
	var loaded: KnellZzfx = ResourceLoader.load("user://beep.tres", "", ResourceLoader.CACHE_MODE_IGNORE)
	play(loaded)
	await capture(0.1)
	check_near(hertz(await capture(0.1)), 900, 1, "Hz")
	var playback := loaded.instantiate_playback()
	playback.start()
	check_near(hertz(playback.mix_audio(1.0, 9600).slice(4800)), 900, 1, "Hz in Godot's own players")


func _play_in_real_time() -> void:
	get_tree().node_added.disconnect(keep_from_audio_thread)
	remove_child(world)
	add_child(world)


# Once the players have been updated, and the audio thread has followed.
func _master_db() -> float:
	for frame in 3:
		await get_tree().process_frame
	return rms_db((await await_audio(get_tree(), 9600)).slice(7200))


static func _add_bus(title: String) -> int:
	AudioServer.add_bus()
	AudioServer.set_bus_name(AudioServer.bus_count - 1, title)
	return AudioServer.bus_count - 1


func _right_over_left() -> float:
	await capture(0.3)
	var sound := await capture(0.1)
	return rms_db(sound, Vector2(0, 1)) - rms_db(sound, Vector2(1, 0))
