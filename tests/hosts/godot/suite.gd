extends Node3D
# What each test starts with: a camera at the origin and a world, whose mix the test takes frame by frame.

const RATE := 48000
const FRAME := 800


class Warnings:
	extends Logger

	var lines := PackedStringArray()

	func _log_error(
		_function: String, _file: String, _line: int, code: String, rationale: String, _notify: bool, _type: int,
		_traces: Array[ScriptBacktrace]
	) -> void:
		lines.append(code + rationale)


var checks := 0
var failures := 0
var camera := Camera3D.new()
var world := KnellWorld3D.new()

var _warnings := Warnings.new()


func _ready() -> void:
	get_tree().node_added.connect(keep_from_audio_thread)
	add_child(camera)
	world.reverb = false
	add_child(world)


func keep_from_audio_thread(node: Node) -> void:
	if node is KnellWorld3D.Buses.Output:
		(node as AudioStreamPlayer).stream = null


func check(is_true: bool, what: String) -> void:
	checks += 1
	if not is_true:
		failures += 1
		print("FAILED: ", what)


func check_within(value: float, low: float, high: float, what: String) -> void:
	print("  measured %s: %.3f" % [what, value])
	check(value >= low and value <= high, "%s is %s, outside %s to %s" % [what, value, low, high])


func check_near(value: float, expected: float, error: float, what: String) -> void:
	check_within(value, expected - error, expected + error, what)


func begin_warnings() -> void:
	printerr("expecting warnings")
	_warnings.lines.clear()
	OS.add_logger(_warnings)


func check_one_warning(words: String) -> void:
	OS.remove_logger(_warnings)
	printerr("expected warnings")
	check(_warnings.lines.size() == 1 and words in _warnings.lines[0], "one warning of %s: %s" % [words, _warnings.lines])


func capture(seconds: float) -> PackedVector2Array:
	var sound := PackedVector2Array()
	for frame in roundi(seconds * 60):
		await get_tree().process_frame
		sound.append_array(world._engine.mix_audio(1.0, FRAME))
	return sound


# Until Godot's audio thread has mixed this much more, and the main thread has tidied up after it. Returns the master's.
static func await_audio(tree: SceneTree, frames := 2048) -> PackedVector2Array:
	var tap := AudioEffectCapture.new()
	tap.buffer_length = 5.0
	AudioServer.add_bus_effect(0, tap)
	while tap.get_frames_available() < frames:
		OS.delay_msec(10)
		await tree.process_frame
	AudioServer.remove_bus_effect(0, AudioServer.get_bus_effect_count(0) - 1)
	await tree.process_frame
	return tap.get_buffer(frames)


# After time to settle.
func level(wait := 0.5) -> float:
	await capture(wait)
	return rms_db(await capture(0.1))


# Of both ears' power together, or of one.
static func rms_db(sound: PackedVector2Array, ears := Vector2.ONE) -> float:
	var sum := 0.0
	for pair in sound:
		sum += (pair * ears).length_squared()
	return linear_to_db(sqrt(sum / maxi(sound.size(), 1)) + 1e-10)


# Of a sine in the left ear, by its rising zero crossings.
static func hertz(sound: PackedVector2Array) -> float:
	var crossings := PackedFloat64Array()
	for i in range(1, sound.size()):
		if sound[i - 1].x < 0.0 and sound[i].x >= 0.0:
			crossings.append(i - sound[i].x / (sound[i].x - sound[i - 1].x))
	return (crossings.size() - 1) * RATE / (crossings[-1] - crossings[0]) if crossings.size() > 1 else 0.0


# How far any sample is from the sine that its two neighbours lie on, against the peak. A click or a gap shows here.
static func roughness_db(sound: PackedVector2Array, frequency: float) -> float:
	var factor := 2 * cos(TAU * frequency / RATE)
	var worst := 0.0
	var peak := 0.0
	for i in range(2, sound.size()):
		worst = maxf(worst, absf(sound[i].x - factor * sound[i - 1].x + sound[i - 2].x))
		peak = maxf(peak, absf(sound[i].x))
	return linear_to_db(worst / peak)


# A cosine whose RMS is -20 dB. Its frequency must be a multiple of 100 Hz.
static func tone(frequency: float, seconds := 0.1, loops := true, rate := 44100) -> AudioStreamWAV:
	var cycle := PackedByteArray()
	cycle.resize(2 * roundi(rate / 100.0))
	for i in cycle.size() >> 1:
		cycle.encode_s16(2 * i, roundi(3276.7 * sqrt(2) * cos(TAU * frequency * i / rate)))
	var data := PackedByteArray()
	for i in roundi(seconds * 100):
		data.append_array(cycle)
	var wav := AudioStreamWAV.new()
	wav.format = AudioStreamWAV.FORMAT_16_BITS
	wav.mix_rate = rate
	wav.data = data
	wav.loop_mode = AudioStreamWAV.LOOP_FORWARD if loops else AudioStreamWAV.LOOP_DISABLED
	wav.loop_end = data.size() >> 1
	return wav


func play(stream: AudioStream, at := Vector3(0, 0, -10), properties := {}) -> KnellPlayer3D:
	var player := KnellPlayer3D.new()
	player.stream = stream
	player.position = at
	for property: String in properties:
		player.set(property, properties[property])
	add_child(player)
	player.play()
	return player


static func box(size: Vector3) -> BoxShape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return shape


func add_body(body: PhysicsBody3D, shape: Shape3D, at: Vector3, material := "") -> PhysicsBody3D:
	var collider := CollisionShape3D.new()
	collider.shape = shape
	body.add_child(collider)
	body.position = at
	if material:
		body.set_meta(&"knell_material", material)
	add_child(body)
	return body
