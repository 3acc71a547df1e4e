extends Node3D
# Times each feature of the add-on at three sizes, on the game's thread, and prints a Markdown table. Run it with
# --fixed-fps, so that frames do not wait.

const FRAMES := 60


func _ready() -> void:
	add_child(Camera3D.new())
	print("| job | sizes | the first frame, ms | with no knell | each later frame, ms | with no knell |")
	print("|---|---|---|---|---|---|")
	await _print_job("static boxes", [100, 1000, 10000], _add_boxes)
	await _print_job("a mesh collider; thousand triangles", [10, 100, 1000], _add_terrain)
	await _print_job("a GridMap; cells", [100, 1000, 10000], _add_grid)
	await _print_job("crates that rain into a heap", [20, 200, 2000], _add_crates)
	await _print_job("a stereo WAV; seconds", [1, 12, 120], _add_recording)
	await _print_job("guards who hear a noise in each frame", [5, 50, 500], _add_guards)
	await _print_job("players, all looping", [25, 256, 2560], _add_players)
	get_tree().quit()


func _print_job(job: String, sizes: Array[int], add: Callable) -> void:
	var cells: Array[Array] = [[], [], [], []]
	for size in sizes:
		var heard := await _measure(size, add, true)
		var bare := await _measure(size, add, false)
		for column in 4:
			cells[column].append("%.2f" % [heard.x, bare.x, heard.y, bare.y][column])
	var row := ([sizes] + cells).map(func(cell: Array) -> String: return " / ".join(cell))
	print("| %s | %s |" % [job, " | ".join(row)])


# Milliseconds for the first frame, and the median of the later ones.
func _measure(size: int, add: Callable, has_world: bool) -> Vector2:
	var holder := Node3D.new()
	add_child(holder)
	var world := KnellWorld3D.new() if has_world else null
	if world:
		holder.add_child(world)
	await get_tree().process_frame
	var content := Node3D.new()
	seed(size)
	var each_frame: Callable = add.call(content, size, world)
	var times: Array[float] = []
	for frame in FRAMES + 1:
		var start := Time.get_ticks_usec()
		if frame == 0:
			holder.add_child(content)
		if each_frame:
			each_frame.call()
		await get_tree().process_frame
		times.append((Time.get_ticks_usec() - start) / 1e3)
	holder.free()
	var first: float = times.pop_front()
	times.sort()
	return Vector2(first, times[FRAMES >> 1])


static func _somewhere(reach: float) -> Vector3:
	return Vector3(randf_range(-reach, reach), 1, randf_range(-reach, reach))


static func _box(size: Vector3) -> BoxShape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return shape


static func _add_body(parent: Node, body: PhysicsBody3D, shape: Shape3D, at: Vector3) -> void:
	var collider := CollisionShape3D.new()
	collider.shape = shape
	body.add_child(collider)
	body.position = at
	parent.add_child(body)


# Each of the rest fills `parent`, and returns what to do in each frame. With no world, it does without knell.


func _add_boxes(parent: Node, count: int, _world: KnellWorld3D) -> Callable:
	for index in count:
		_add_body(parent, StaticBody3D.new(), _box(Vector3(4, 3, 0.3)), _somewhere(3 * sqrt(count)))
	return Callable()


func _add_terrain(parent: Node, thousands: int, _world: KnellWorld3D) -> Callable:
	var plane := PlaneMesh.new()
	plane.size = Vector2(200, 200)
	plane.subdivide_width = int(sqrt(500 * thousands))
	plane.subdivide_depth = plane.subdivide_width
	_add_body(parent, StaticBody3D.new(), plane.create_trimesh_shape(), Vector3.DOWN)
	return Callable()


func _add_grid(parent: Node, count: int, _world: KnellWorld3D) -> Callable:
	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_shapes(0, [_box(Vector3(2, 2, 2)), Transform3D()])
	for index in count:
		grid.set_cell_item(Vector3i(_somewhere(sqrt(count))) + Vector3i.DOWN * (index % 4), 0)
	parent.add_child(grid)
	return Callable()


func _add_crates(parent: Node, count: int, _world: KnellWorld3D) -> Callable:
	_add_body(parent, StaticBody3D.new(), _box(Vector3(100, 1, 100)), Vector3.DOWN / 2)
	var side := ceili(sqrt(count / 4.0))
	for index in count:
		var at := Vector3(index % side + 0.3 * randf(), 0.3 + 0.6 * floorf(1.0 * index / side / side), floori(1.0 * index / side) % side)
		_add_body(parent, RigidBody3D.new(), _box(Vector3.ONE * 0.4), at)
	return Callable()


static func _add_player(parent: Node, stream: AudioStream, world: KnellWorld3D) -> void:
	var player: Node3D = ClassDB.instantiate(&"Node3D" if world else &"AudioStreamPlayer3D")
	if world:
		player.set_script(KnellPlayer3D)
	player.position = _somewhere(20)
	player.set("stream", stream)
	player.set("autoplay", true)
	parent.add_child(player)


static func _recording(seconds: int) -> AudioStreamWAV:
	var data := PackedByteArray()
	data.resize(4 * 44100 * seconds)
	data.fill(1)
	var stream := AudioStreamWAV.new()
	stream.format = AudioStreamWAV.FORMAT_16_BITS
	stream.stereo = true
	stream.data = data
	stream.loop_mode = AudioStreamWAV.LOOP_FORWARD
	stream.loop_end = 44100 * seconds
	stream.take_over_path("res://%d.wav" % seconds)  # As an imported file has. One that a script fills is checked at each play.
	return stream


func _add_players(parent: Node, count: int, world: KnellWorld3D) -> Callable:
	var stream := _recording(2)
	for index in count:
		_add_player(parent, stream, world)
	return Callable()


func _add_recording(parent: Node, seconds: int, world: KnellWorld3D) -> Callable:
	_add_player(parent, _recording(seconds), world)
	return Callable()


func _add_guards(parent: Node, count: int, world: KnellWorld3D) -> Callable:
	_add_boxes(parent, 40, world)
	for height: float in [-1.0, 3.0]:
		_add_body(parent, StaticBody3D.new(), _box(Vector3(50, 1, 50)), Vector3.UP * height)
	var guards: Array[Node3D] = []
	for index in count if world else 0:
		guards.append(Node3D.new())
		guards[-1].position = _somewhere(20)
		parent.add_child(guards[-1])
	return func() -> void:
		var noise := _somewhere(20)
		for guard in guards:
			world.hear(noise, guard)
