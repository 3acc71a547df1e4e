extends RefCounted
# Turns streams, ZzFX lines and sound files into what the engine plays, and keeps them.

const LARGE := 5.0  # Seconds. Each stream this long lets go of those that have been freed.
const MOST_LINES := 256  # A game may make a new line for each play.

static var _last_scheme := RegEx.create_from_string(r"(?:(?:res|user):/\S*?)*(res|user):/+")

var _engine: KnellEngine
var _texts: Dictionary[String, KnellSoundData] = {}  # Null for one that failed.
var _streams: Dictionary[int, Array] = {}  # By instance id: its format and its sound.
var _sweep_at := 64
var _reported: Dictionary[String, bool] = {}


static func category_of(source: RefCounted) -> String:
	var data := source as KnellSoundData
	return data.category() if data else "effects"


func _init(engine: KnellEngine) -> void:
	_engine = engine


# Warns once of each error. Returns true if there is none.
func report(error: String) -> bool:
	if error and not _reported.has(error):
		_reported[error] = true
		push_warning("knell: " + _whole(error))
	return error.is_empty()


# A KnellSoundData, or for a stream that makes itself up as it goes, a started AudioStreamPlayback. Null on failure.
func source_of(sound: Variant, from_position: float) -> RefCounted:
	if not (sound is String or sound is StringName or (is_instance_valid(sound) and sound is AudioStream)):
		report("%s is not an AudioStream, a ZzFX line or a sound file" % [sound])
		return null
	if sound is not AudioStream or sound is KnellZzfx:
		return data_of(sound)
	var stream: AudioStream = sound
	if _is_recording(stream):
		return data_of(stream)
	var playback := stream.instantiate_playback()
	if playback:
		playback.start(from_position)
	return playback


# Null on failure, and for a stream that cannot be decoded ahead.
func data_of(sound: Variant) -> KnellSoundData:
	if sound is KnellZzfx:
		var zzfx: KnellZzfx = sound
		return _from_text(zzfx.line)
	if sound is AudioStream:
		var stream: AudioStream = sound
		return _from_stream(stream) if _is_recording(stream) else null
	return _from_text(str(sound))


func _from_text(text: String) -> KnellSoundData:
	if not _texts.has(text):
		if _texts.size() >= MOST_LINES:
			_forget_oldest_line()
		var data := KnellSoundData.new()
		var error := _engine.load_sound(data, self, ResourceUID.ensure_path(text))
		_texts[text] = data if report(error) else null
	return _texts[text]


func _forget_oldest_line() -> void:
	for text in _texts:
		if "," in text:
			_texts.erase(text)
			return


func _from_stream(stream: AudioStream) -> KnellSoundData:
	var format := _format_of(stream)
	var kept: Array = _streams.get(stream.get_instance_id(), [])
	if kept and kept[0] == format:
		return kept[1]
	var data := KnellSoundData.new()
	data.load_stream(_endless_copy(stream), format.merged({"stereo": _is_stereo(stream)}))
	if not report(_engine.prepare(data) if format["length"] > 0.0 else "%s has no samples" % stream):
		data = null
	_streams[stream.get_instance_id()] = [format, data]
	if _streams.size() > _sweep_at or format["length"] > LARGE:
		for id: int in _streams.keys():
			if not is_instance_id_valid(id):
				_streams.erase(id)
		_sweep_at = 2 * _streams.size() + 16
	return data


static func _is_recording(stream: AudioStream) -> bool:
	var wav := stream as AudioStreamWAV
	if wav:
		return wav.loop_mode != AudioStreamWAV.LOOP_BACKWARD
	return stream is AudioStreamOggVorbis or stream is AudioStreamMP3


# Godot drops a stream's last frames unless it loops. The copy shares the data, and is safe from later edits.
static func _endless_copy(stream: AudioStream) -> AudioStream:
	var copy: AudioStream = stream.duplicate()
	var wav := copy as AudioStreamWAV
	if wav:
		wav.loop_mode = AudioStreamWAV.LOOP_FORWARD
		wav.loop_begin = 0
		wav.loop_end = maxi(roundi(wav.get_length() * wav.mix_rate) - 1, 1)
	else:
		copy.set("loop", true)
		copy.set("beat_count", 0)
	return copy


static func _is_stereo(stream: AudioStream) -> bool:
	var ogg := stream as AudioStreamOggVorbis
	if ogg and ogg.packet_sequence and ogg.packet_sequence.packet_data:
		# The channel count is byte 11 of Vorbis's first header.
		var header: PackedByteArray = ogg.packet_sequence.packet_data[0][0]
		return header[11] > 1
	return stream.get("stereo") != false


# Times are in seconds. A loop ends at `length`.
static func _format_of(stream: AudioStream) -> Dictionary:
	var format := {
		"name": stream.resource_path.get_file().get_basename() if stream.resource_path else stream.resource_name,
		"mix_rate": AudioServer.get_mix_rate(), "rate": AudioServer.get_mix_rate(), "length": stream.get_length(),
	}
	var wav := stream as AudioStreamWAV
	if wav:
		var rate := float(wav.mix_rate)
		format.merge({"rate": rate, "ping_pong": wav.loop_mode == AudioStreamWAV.LOOP_PINGPONG}, true)
		if wav.loop_mode != AudioStreamWAV.LOOP_DISABLED and wav.loop_end > wav.loop_begin:
			var end := minf(wav.loop_end / rate, wav.get_length())
			format.merge({"loop": true, "loop_start": wav.loop_begin / rate, "length": end}, true)
		if not wav.resource_path:
			format["content"] = hash(wav.data)  # A script may fill it anew.
		return format
	var ogg := stream as AudioStreamOggVorbis
	if ogg and ogg.packet_sequence:
		format["rate"] = ogg.packet_sequence.sampling_rate
	var bpm: float = stream.get("bpm")
	var beats: int = stream.get("beat_count")
	format.merge({"loop": stream.get("loop"), "loop_start": stream.get("loop_offset"), "bpm": bpm})
	format["bar_beats"] = stream.get("bar_beats")
	if format["loop"] and bpm > 0.0 and beats > 0:
		format["length"] = minf(beats * 60.0 / bpm, stream.get_length())
	return format


# The engine calls the rest, for each file that a sound file or a mix names.


# C++ takes res://a for a relative path, so it puts a folder before it and may drop a slash, or on Windows turn it.
static func _whole(path: String) -> String:
	return _last_scheme.sub(path.replace("\\", "/"), "$1://", true)


# An exported game has only the imported form of an audio file.
func _file_size(path: String) -> int:
	var file := FileAccess.open(_whole(path), FileAccess.READ)
	if file:
		return file.get_length()
	return 1 if ResourceLoader.exists(_whole(path)) else -1


func _file_bytes(path: String) -> PackedByteArray:
	return FileAccess.get_file_as_bytes(_whole(path))


func _audio_file(given: String) -> KnellSoundData:
	var path := _whole(given)
	var stream: AudioStream
	if ResourceLoader.exists(path):
		stream = load(path) as AudioStream
	elif FileAccess.file_exists(path):
		match path.get_extension().to_lower():
			"wav":
				stream = AudioStreamWAV.load_from_file(path)
			"ogg":
				stream = AudioStreamOggVorbis.load_from_file(path)
			"mp3":
				stream = AudioStreamMP3.load_from_file(path)
	return data_of(stream) if stream else null
