extends "suite.gd"
# A tone 10 m ahead, and things half way to it.

const HALF_WAY := Vector3(0, 0, -5)
const WALL := Vector3(200, 200, 0.5)

var _open := 0.0


func test_every_kind_of_shape_muffles_until_it_is_freed() -> void:
	await _start()
	var mesh := BoxMesh.new()
	mesh.size = WALL
	var heights := HeightMapShape3D.new()
	heights.map_width = 100
	heights.map_depth = 100
	var shapes: Array[Shape3D] = [
		box(WALL), mesh.create_convex_shape(false), mesh.create_trimesh_shape(), heights, WorldBoundaryShape3D.new(),
		SphereShape3D.new(), CapsuleShape3D.new(), CylinderShape3D.new(),
	]
	for shape in shapes:
		if "radius" in shape:
			shape.set("radius", 4.5)
			shape.set("height", 20.0)
		var body := add_body(StaticBody3D.new(), shape, HALF_WAY)
		if shape is HeightMapShape3D or shape is WorldBoundaryShape3D:
			body.rotation.x = PI / 2
		check_within(await _loss(), 6 if "radius" in shape else 12, 200, shape.get_class())
		body.free()
		check_near(await _loss(), 0, 0.3, "without it")


func test_a_hull_is_where_the_physics_engine_has_it() -> void:
	await _start()
	var random := RandomNumberGenerator.new()
	random.seed = 21
	for turn in 12:
		var shape := ConvexPolygonShape3D.new()
		var points := PackedVector3Array()
		for i in 30:
			points.append(Vector3(random.randi_range(-3, 3), random.randi_range(-1, 1), random.randi_range(-1, 1)))
		shape.points = points
		var body := add_body(StaticBody3D.new(), shape, HALF_WAY + Vector3(random.randf_range(-4, 4), 0, 0))
		body.rotation = Vector3(random.randf(), random.randf(), random.randf()) * TAU
		await capture(0.4)
		await get_tree().physics_frame
		var ray := PhysicsRayQueryParameters3D.create(Vector3.ZERO, 2 * HALF_WAY)
		var hit := get_world_3d().direct_space_state.intersect_ray(ray)
		var lines: Array = world._engine.debug_lines()
		check(lines.any(func(line: Array) -> bool: return line[2] == 0) == hit.is_empty(), "hull %d" % turn)
		body.free()


func test_csg_muffles_and_follows_its_edits() -> void:
	await _start()
	var wall := CSGBox3D.new()
	wall.size = WALL
	wall.position = HALF_WAY
	add_child(wall)
	check_near(await _loss(), 0, 0.3, "with no collision")
	wall.use_collision = true
	check_within(await _loss(), 12, 200, "whole")
	var hole := CSGBox3D.new()
	hole.size = Vector3(4, 4, 4)
	hole.operation = CSGShape3D.OPERATION_SUBTRACTION
	wall.add_child(hole)
	check_near(await _loss(), 0, 0.5, "with a hole")


func test_a_grid_map_muffles_and_follows_its_edits() -> void:
	await _start()
	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	for item in 2:
		grid.mesh_library.create_item(item)
	grid.mesh_library.set_item_shapes(0, [box(Vector3(2, 2, 2)), Transform3D()])
	for x in range(-20, 20):
		for y in range(-20, 20):
			grid.set_cell_item(Vector3i(x, y, -3), 0, 10)
	grid.position = Vector3(-1, -1, 0)
	add_child(grid)
	check_within(await _loss(), 12, 200, "whole")
	for cell in grid.get_used_cells():
		if cell.x > -8:
			grid.set_cell_item(cell, 1)
	check_near(await _loss(), 0, 1, "with cells replaced")


func test_a_wall_that_moves_shrinks_or_is_turned_off_lets_sound_by() -> void:
	await _start()
	var shape := box(WALL)
	var door := add_body(AnimatableBody3D.new(), shape, HALF_WAY + Vector3.RIGHT)
	var collider: CollisionShape3D = door.get_child(0)
	var changes: Array[Array] = [
		[door, "position", Vector3(150, 0, -5)], [collider, "position", Vector3(150, 0, 0)], [collider, "disabled", true],
		[shape, "size", Vector3.ONE * 0.01], [door, "collision_layer", 0],
	]
	for change in changes:
		var object: Object = change[0]
		var property: String = change[1]
		var before: Variant = object.get(property)
		check_within(await _loss(), 12, 200, "shut")
		object.set(property, change[2])
		check_near(await _loss(), 0, 1, "after " + property)
		object.set(property, before)


func test_a_door_among_two_thousand_bodies_is_noticed_at_once() -> void:
	var door := add_body(StaticBody3D.new(), box(WALL), HALF_WAY)
	var brick := box(Vector3.ONE)
	for i in 2000:
		add_body(StaticBody3D.new(), brick, Vector3(300 + 2 * (i % 50), 0, 2 * (i % 41)))
	for is_open: bool in [false, true, false]:
		door.get_child(0).set("disabled", is_open)
		await capture(0.05)
		check(world.hear(2 * HALF_WAY, camera)["muffled"] != is_open, "open: %s" % is_open)


func test_a_sound_comes_from_the_doorway() -> void:
	await _start()
	add_body(StaticBody3D.new(), box(WALL), HALF_WAY + Vector3(-96, 0, 0))
	add_body(StaticBody3D.new(), box(WALL), HALF_WAY + Vector3(106, 0, 0))
	world.show_paths = true
	await capture(1.0)
	var sound := await capture(0.1)
	check_within(rms_db(sound, Vector2(0, 1)) - rms_db(sound, Vector2(1, 0)), 2, 30, "right over left")
	check(world._paths.get_aabb().end.x > 3.9, "the path is drawn through it")


func test_a_character_hears_by_distance_and_through_the_doorway() -> void:
	var heard := world.hear(2 * HALF_WAY, camera)
	var gain_db: float = heard["gain_db"]
	check_near(gain_db, -20, 0.5, "dB at 10 m in the open")
	add_body(StaticBody3D.new(), box(WALL), HALF_WAY + Vector3(-96, 0, 0))
	add_body(StaticBody3D.new(), box(WALL), HALF_WAY + Vector3(106, 0, 0))
	await capture(0.1)
	heard = world.hear(2 * HALF_WAY, camera)
	var direction: Vector3 = heard["direction"]
	var distance: float = heard["distance"]
	check_near(rad_to_deg(atan2(direction.x, -direction.z)), rad_to_deg(atan2(4, 4.75)), 6, "degrees")
	check_near(distance, 2 * Vector2(4, 4.75).length() + 0.5, 0.7, "metres")


func test_materials_come_from_a_name_metadata_or_a_resource() -> void:
	await _start()
	var resource := KnellMaterial.new()
	resource.base = "glass"
	var losses: Dictionary[String, float] = {}
	for way: String in ["stone", "metadata", "name", "parent", "resource", "none", "leaky"]:
		var body := add_body(StaticBody3D.new(), box(WALL), HALF_WAY, {"metadata": "Glass", "none": "none"}.get(way, ""))
		body.name = "Window_Glass2" if way == "name" else "Thing"
		set_meta(&"knell_material", "glass" if way == "parent" else "")
		resource.transmission = 0.9 if way == "leaky" else -1.0
		body.set("physics_material_override", resource if way in ["resource", "leaky"] else null)
		losses[way] = await _loss()
		body.free()
	check_within(losses["stone"] - losses["metadata"], 3, 100, "stone over glass")
	for way: String in ["name", "parent", "resource"]:
		check_near(losses[way], losses["metadata"], 0.5, way)
	check_near(losses["none"], 0, 0.3, "none")
	check_within(losses["leaky"], 0, losses["metadata"] - 3, "with its own transmission")


func test_only_the_body_that_a_sound_is_in_spares_it() -> void:
	var player := await _start()
	player.reparent(add_body(StaticBody3D.new(), box(Vector3(6, 6, 6)), player.position))
	player.play()
	check_near(await _loss(), 0, 0.3, "in its own body")
	player.reparent(add_body(StaticBody3D.new(), box(WALL), HALF_WAY))
	player.play()
	check_within(await _loss(), 12, 200, "as a child of the level")


func test_a_stone_room_rings_and_a_field_does_not() -> void:
	world.reverb = true
	var tails: Array[float] = []
	for is_indoors: bool in [false, true]:
		if is_indoors:
			var room := BoxMesh.new()
			room.size = Vector3(12, 6, 12)
			add_body(StaticBody3D.new(), room.create_trimesh_shape(), Vector3.ZERO, "stone")
		await capture(0.5)
		play(tone(500, 0.1, false), Vector3(1, 0, -3))
		tails.append(await level(0.5))
	check_within(tails[0], -201, -90, "in a field")
	check_within(tails[1], -55, -20, "in the room")


func _start() -> KnellPlayer3D:
	var player := play(tone(2000))
	_open = await level(0.2)
	return player


func _loss() -> float:
	return _open - await level(0.9)
