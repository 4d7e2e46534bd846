import java.nio.file.Files;

class TempFile {
    public static void main(String[] args) throws Exception {
        var path = Files.writeString(Files.createTempFile("honest", ""), "ok");
        var child = new ProcessBuilder("sleep", "20").start();
        child.destroy();
        child.waitFor();
        System.out.println(Files.readString(path));
        Files.delete(path);
    }
}
