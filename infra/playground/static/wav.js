// Browsers record in containers that differ. Gemini takes WAV from any of them.

const RATE = 16000;
const HEADER_BYTES = 44;

export async function asWav(recording) {
  const decoder = new OfflineAudioContext(1, 1, RATE);
  const decoded = await decoder.decodeAudioData(await recording.arrayBuffer()).catch(() => {
    throw new Error("The recording was too short to send.");
  });
  const samples = decoded.getChannelData(0);
  const wav = new DataView(new ArrayBuffer(HEADER_BYTES + 2 * samples.length));
  writeHeader(wav);
  samples.forEach((sample, index) => {
    wav.setInt16(HEADER_BYTES + 2 * index, Math.max(-1, Math.min(1, sample)) * 0x7fff, true);
  });
  return new File([wav], "voice.wav", { type: "audio/wav" });
}

function writeHeader(wav) {
  const write = (at, text) => new Uint8Array(wav.buffer).set(new TextEncoder().encode(text), at);
  write(0, "RIFF");
  wav.setUint32(4, wav.byteLength - 8, true);
  write(8, "WAVEfmt ");
  wav.setUint32(16, 16, true); // The size of the format's description.
  wav.setUint16(20, 1, true); // PCM.
  wav.setUint16(22, 1, true); // One channel.
  wav.setUint32(24, RATE, true);
  wav.setUint32(28, 2 * RATE, true); // Bytes a second.
  wav.setUint16(32, 2, true); // Bytes a sample.
  wav.setUint16(34, 16, true); // Bits a sample.
  write(36, "data");
  wav.setUint32(40, wav.byteLength - HEADER_BYTES, true);
}
