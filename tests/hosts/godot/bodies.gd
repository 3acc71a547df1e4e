extends "suite.gd"


func test_a_drop_sounds_when_it_lands_and_is_silent_at_rest() -> void:
	_add_floor()
	add_body(RigidBody3D.new(), box(Vector3.ONE * 0.4), Vector3(2, 0.2, 0), "wood")
	var sound := await capture(1.0)
	var first := Array(sound).find_custom(func(pair: Vector2) -> bool: return pair.length() > 1e-3)
	check_within(float(first) / RATE - sqrt(2 * 1.0 / 9.8), 0, 0.1, "seconds after free fall")
	check_within(rms_db(sound, Vector2(0, 1)) - rms_db(sound, Vector2(1, 0)), 6, 200, "on the right")
	check_within(await level(1.5), -201, -90, "at rest")


func test_a_higher_drop_is_louder_and_metal_rings_longer() -> void:
	_add_floor()
	var low := await _drop(0.2, "wood")
	var high := await _drop(2.0, "wood")
	check_within(high.x - low.x, 4, 30, "higher over lower")
	check_within((await _drop(2.0, "metal")).y - high.y, 10, 200, "metal's tail over wood's")


func test_two_bodies_meet_in_the_air() -> void:
	for side: float in [-1.0, 1.0]:
		var ball := RigidBody3D.new()
		ball.gravity_scale = 0.0
		ball.linear_velocity.x = -4 * side
		add_body(ball, SphereShape3D.new(), Vector3(1.5 * side, 0, -3), "metal")
	check_within(rms_db(await capture(0.2)), -201, -100, "before")
	check_within(rms_db(await capture(0.3)), -45, 0, "after")


func test_a_ball_rolls() -> void:
	_add_floor()
	var ball := RigidBody3D.new()
	ball.linear_velocity.x = 3.0
	ball.angular_velocity.z = -6.0
	add_body(ball, SphereShape3D.new(), Vector3(-3, -0.5, -2), "stone")
	check_within(await level(1.0), -70, -10, "dB")


func test_bodies_outside_the_mask_and_characters_are_silent() -> void:
	_add_floor()
	world.impact_mask = 1
	var masked := RigidBody3D.new()
	masked.collision_layer = 2
	add_body(masked, SphereShape3D.new(), Vector3(2, 0.5, 0))
	var character := RigidBody3D.new()
	character.lock_rotation = true
	add_body(character, CapsuleShape3D.new(), Vector3(-2, 1, 0))
	check_within(rms_db(await capture(1.0)), -201, -100, "dB")


func _add_floor() -> void:
	add_body(StaticBody3D.new(), box(Vector3(50, 1, 50)), Vector3(0, -1.5, 0), "stone")


# Its level as it lands, and that of its tail.
func _drop(height: float, material: String) -> Vector2:
	var body := add_body(RigidBody3D.new(), box(Vector3.ONE * 0.4), Vector3(0, height - 0.8, -3), material)
	body.set("mass", 20.0)  # As metal, its walls are 3 mm thick.
	var landing := rms_db((await capture(sqrt(2 * height / 9.8) + 0.3)).slice(-18 * FRAME))
	var tail := await level(0.0)
	body.free()
	await capture(2.0)
	return Vector2(landing, tail)
