extends "suite.gd"

const Demo := preload("res://main.gd")

var _demo: Demo


func test_opening_the_door_lets_the_generator_out() -> void:
	_start()
	_demo.get_node("Guard").free()
	var shut := await level(1.5)
	_demo.press(KEY_E)
	check_within(await level(2.0) - shut, 2, 40, "open over shut")


func test_the_guard_steps_in_time_with_his_legs_and_is_captioned() -> void:
	_start()
	_demo.get_node("Generator").free()
	var feet: Array[int] = []
	var footsteps: KnellFootsteps3D = _demo.get_node("Guard/KnellFootsteps3D")
	var overlay: KnellOverlay = _demo.get_node("KnellOverlay")
	await capture(1.4)
	footsteps.stepped.connect(func(foot: int, _strength: float) -> void: feet.append(foot))
	check_within(rms_db(await capture(3 / 0.9)), -70, -20, "dB")
	check(feet.size() == 6 and feet.count(0) == 3, "three strides: %s" % [feet])
	check("footsteps" in " ".join(overlay.get_captions()).to_lower(), str(overlay.get_captions()))


func test_a_shot_and_a_drop_are_heard() -> void:
	_start()
	var quiet := await level(0.5)
	_demo.press(KEY_SPACE)
	check_within(rms_db(await capture(0.3)) - quiet, 10, 80, "the shot")
	await capture(1.5)
	_demo.press(KEY_D)
	await capture(0.6)
	check_within(rms_db(await capture(0.3)) - quiet, 6, 80, "the drop")


func test_the_manuals_script_plays_on_the_left_and_then_on_the_right() -> void:
	world.free()
	camera.free()
	var script: GDScript = load("res://tests/manual.gd")
	var scene: Node3D = script.new()
	add_child(scene)
	world = KnellWorld3D.current
	var sound := await capture(3.0)
	var lead := Array(sound).find_custom(func(pair: Vector2) -> bool: return absf(pair.y) > absf(pair.x) + 0.01)
	check_within(rms_db(sound.slice(0, lead), Vector2(1, 0)), -40, 0, "left")
	check_within(rms_db(sound.slice(lead, lead + 9600), Vector2(0, 1)), -40, 0, "right")


func _start() -> void:
	world.free()
	camera.free()
	_demo = (load("res://main.tscn") as PackedScene).instantiate()
	add_child(_demo)
	world = KnellWorld3D.current
