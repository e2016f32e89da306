// The link's key is in its fragment. It stays in the address until the tap, so a reload keeps it.
document.querySelector("form").addEventListener("submit", () => {
  document.getElementById("key").value = location.hash;
});
