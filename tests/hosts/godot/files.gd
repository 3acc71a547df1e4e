extends "suite.gd"
# The recordings in sounds/ are tones of 500 Hz at -20 dB, which Godot imports.


func test_each_imported_format_plays_at_its_pitch_and_level() -> void:
	var own := play(tone(500))
	var expected := await level(0.1)
	own.free()
	for extension: String in ["wav", "ogg", "mp3"]:
		var stream: AudioStream = load("res://tests/sounds/tone." + extension)
		var player := play(stream)
		await capture(0.15)
		var sound := await capture(0.1)
		check_near(hertz(sound), 500, 1, extension + " Hz")
		check_near(rms_db(sound), expected, 0.6, extension + " dB")
		player.free()


func test_a_long_ogg_loops_from_its_offset() -> void:
	var stream: AudioStreamOggVorbis = load("res://tests/sounds/long.ogg").duplicate()
	stream.loop = true
	stream.loop_offset = 5.0
	var player := play(stream, Vector3.ZERO, {"spatial": false})
	player.play(20.5)
	await capture(0.2)
	check_within(roughness_db(await capture(0.8), 500), -200, -25, "roughness")
	check_near(player.get_playback_position(), 5.5, 0.05, "seconds")


func test_a_sound_file_names_its_neighbours_and_follows_parameters() -> void:
	var markers: Array[String] = []
	var player := play(null, Vector3(0, 0, -2), {"sound": "res://tests/sounds/engine.sound.json"})
	player.marker_reached.connect(markers.append)
	await capture(0.1)
	check_near(hertz(await capture(0.1)), 500, 1, "Hz")
	world.set_parameter("rpm", 1.0)
	await capture(0.1)
	check_near(hertz(await capture(0.1)), 1000, 5, "Hz by the world's")
	player.set_parameter("rpm", 0.5)
	await capture(0.1)
	check_near(hertz(await capture(0.1)), 750, 5, "Hz by its own")
	check("turn" in markers, "its marker came")


func test_a_mix_sets_the_categories() -> void:
	var player := play(tone(500), Vector3(0, 0, -10), {"category": "voice"})
	var full := await level(0.1)
	remove_child(world)
	world.mix = "res://tests/sounds/game.mix.json"
	add_child(world)
	player.play()
	check_near(await level(0.3) - full, -9, 0.1, "dB")
	world.set_category_volume_db("voice", -6.0)
	check_near(await level(0.1) - full, -15, 0.1, "dB")


func test_a_file_as_people_save_it_plays_the_same() -> void:
	tone(500).save_to_wav("user://tön.wav")
	_write("user://größe.sound.json", '\ufeff{\r\n\t"format": 1, // Low\r\n\t"file": "tön.wav", "loop": true\r\n}\r\n')
	play(null, Vector3(0, 0, -2), {"sound": "user://größe.sound.json"})
	await capture(0.1)
	var sound := await capture(0.3)
	check_near(hertz(sound), 500, 1, "Hz")
	check_within(roughness_db(sound, 500), -200, -55, "roughness at the seam")


func test_each_bad_sound_gives_one_warning_and_silence() -> void:
	_write("user://cut.sound.json", '{"format": 1, "zzfx": ')
	_write("user://lost.sound.json", '{"format": 1, "file": "lost.wav"}')
	var causes := {
		"res://nowhere.sound.json": ": res://nowhere.sound.json", "user://cut.sound.json": ": user://cut.sound.json",
		"user://lost.sound.json": "lost.wav", "zzfx(...[1,oops,3])": "oops", 7: "not an AudioStream",
		AudioStreamWAV.new(): "no samples",
	}
	for sound: Variant in causes:
		var words: String = causes[sound]
		begin_warnings()
		for i in 3:
			KnellWorld3D.play_at(sound, Vector3.ZERO)
			check(rms_db(await capture(0.05)) < -100, "silent")
		check_one_warning(words)


static func _write(path: String, text: String) -> void:
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
