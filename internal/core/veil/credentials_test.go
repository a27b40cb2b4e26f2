package veil_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"picket/internal/core/veil"
)

// In each form, what stands «so» is hidden, and nothing else. HEX stands for a hash.
var forms = strings.Split(strings.ReplaceAll(`net user eve «Wint3r!» /add
C:\Windows\system32\net1  user /add eve "«two words»" /domain
"C:\Windows\System32\NET.EXE" USER eve «letmein»
cmd /c "net user eve «a&b1» /add && net user bo «x2» /add"
net use Z: \\fs1\c$ «Wint3r!» /user:CORP\eve
net use \\fs1\ipc$ /u:eve «Wint3r!»
PsExec64.exe \\db1 -u CORP\eve -p «Wint3r!» nmap -p 80
schtasks /create /tn "a b" /ru eve /RP «Wint3r!» /tr calc.exe
sc create x binPath= a.exe obj= eve password= «Wint3r!»
cmdkey /add:db1 /user:eve /pass:«letmein»
wmic /node:db1 /password:"«a b»" process list
winrs -r:db1 -u:eve -p:«Wint3r!» cmd
docker login -u eve -p «Wint3r!» registry.example
echo «Wint3r!» | docker login --password-stdin
echo '«Wint3r!»' | sudo -S id
echo "eve:«Wint3r!»" | chpasswd
redis-cli -h db1 -a «Wint3r!» ping
sqlcmd -S db1 -U sa -P «Wint3r!» -p
sqlcmd /U sa /P «-1x»
net user eve «$ummer» /add
ldapsearch -x -D cn=eve -w «Wint3r!» -b dc=corp
ldappasswd -w «old1» -s «new1» uid=eve
mysql -u root -P3306 -p«S3cret» db
mysqldump -p'«a b»' db; mysql -p«other» db
{"args":["mysql","-u","root","-p«S3cret»"],"next":"ls -pl"}
{"args":["tool","--password","«S3cret»"]}
a0="sshpass" a1="-p" a2="«S3cret»" a3="ssh"
mysql -p«MyPassword» db
sshpass -p«MyPw» ssh db1
sshpass -p «S3cret» ssh -p 22 db1
curl -H "A: b" -u eve:«S3cret» https://a.example/
smbclient //fs1/c -U 'eve%«S3cret»'
7z a -p«S3cret» out.7z dir
openssl enc -aes-256-cbc -k «S3cret» -in a
htpasswd -bc users eve «S3cret»
sqlplus eve/«S3cret»@orcl
secretsdump.py corp/eve:«S3@cret»@dc1
wmiexec.py -hashes :«HEX» eve@dc1
sekurlsa::pth /user:eve /ntlm:«HEX» /run:cmd
Rubeus asktgt /user:eve /rc4:«HEX» /ptt
evil-winrm -i dc1 -u eve -H «HEX»
eve:1001:«HEX:HEX»:::
$p = ConvertTo-SecureString "«a b»" -AsPlainText -Force
New-LocalUser eve -Password (ConvertTo-SecureString -AsPlainText -String '«x1»' -Force)
'«S3cret»' | ConvertTo-SecureString -AsPlainText
New-Object Net.NetworkCredential("eve", "«S3cret»")
$password = '«S3cret»'; run
Cookie: JSESSIONID=«A1B2»; theme=«dark» HTTP
Set-Cookie: id=«a3f»; Path=/; Secure
GET /a;jsessionid=«A1B2C3» 200
GET /?session_id=«9f8e7d6c5b4a3»&x=1
GET /?user=a&password=«hunter2»&x=1
GET /?next=a%3Fpassword%3D«hunter2»%26x%3D1
user[password]=«a&b»&x=1
GET /b?sv=1&sig=«abc%2F»&se=2
password: «letmein»
login with Password: «Letmein» for eve
DB_PW=«x1» PGPASSWORD=«x2» psql
Server=db1;User Id=sa;Password=«a b»;Database=x
Driver=x;Pwd={«a;b»};Uid=sa
AccountName=a;AccountKey=«ab+c==»;EndpointSuffix=x
postgres://app:«p@ss»@db/x
jdbc:oracle:thin:eve/«S3cret»@db1
<password>«a b»</password><user>eve</user>
<wsse:Password Type="text">«x1»</wsse:Password>
<Data Name="Password">«x1»</Data>
<add key="DbPassword" value="«x1»"/>
{"api_key": "«s3 \"cr3t»", "n": 1}
{"body":"{\"password\":\"«x1»\",\"n\":1}"}
{"Name":"Password","Value":"«x1»"}
{"password":«1234»,"n":1}
CREATE USER eve IDENTIFIED BY '«x1»';
ALTER ROLE eve WITH PASSWORD '«it''s»';
Authorization: Bearer «abc.def-123»
Authorization: Basic «ZXZlOng=»
aws configure set aws_secret_access_key «abc/def»
AKIAZZZZZZZZZZZZ0000,«aaaaBBBB1111/aaaBBBB1111aaaaBBBB1111aaaa»
{"accessKeyId":"ASIAZZZZZZZZZZZZ0000","sessionToken":"«abc»"}
eve:«$6$salt$aaaaaaaaaaaaaaaaaaaaaaaa»
key AKIAZZZZZZZZZZZZ0000 used
Failed password for root; PWD=/root ; password: invalid
passwd: password updated successfully
Access denied (using password: YES)
cat /etc/passwd: Permission denied
user=eve password= ip=10.0.0.1
net user eve /domain
net user eve * /add
net use Z: \\fs1\c$ /persistent:no
net localgroup administrators eve /add
mysql -u root -p db
docker run -p 80:80 web
psql --no-password db
powershell -ExecutionPolicy Bypass -Password $secure
rundll32 comsvcs.dll, MiniDump 624 lsass.dmp full
PublicKeyToken=b77a5c561934e089 TerminalSessionId: 1
{"nextToken":"abc1","clientToken":"abc2"}
arn:aws:secretsmanager:eu-west-1:1:secret:db-main
Hashes: MD5=HEX`, "HEX", strings.Repeat("0a1b", 8)), "\n")

var (
	secretPart = regexp.MustCompile(`«[^»]*»`)
	anyMarker  = regexp.MustCompile(`\[redacted [a-z ]+\]`)
	asLogged   = strings.NewReplacer("«", "", "»", "")
)

func TestOnlyTheCredentialIsRedacted(t *testing.T) {
	for _, form := range forms {
		logged := asLogged.Replace(form)
		shown := veil.Redact(logged)

		if anyMarker.ReplaceAllString(shown, "«»") != secretPart.ReplaceAllString(form, "«»") {
			t.Errorf("%s\n\tgot %s", form, shown)
		}
		if again := veil.Redact(shown); again != shown {
			t.Errorf("%s\n\tonce more: %s", shown, again)
		}
	}
}

func isHinted(text string) bool {
	text = strings.ToLower(text)
	lacks := func(group []string) bool {
		return !slices.ContainsFunc(group, func(part string) bool { return strings.Contains(text, part) })
	}
	return slices.ContainsFunc(veil.Hints(), func(groups [][]string) bool { return !slices.ContainsFunc(groups, lacks) })
}

// Each text is a form with some of its pieces dropped, recased, or swapped for another form's.
func TestHintsMissNothingThatIsRedacted(t *testing.T) {
	piece := regexp.MustCompile(`[A-Za-z0-9]+|.`)
	pieces := append(piece.FindAllString(asLogged.Replace(strings.Join(forms, " ")), -1), "\t", "\n", "\u212a")

	rapid.Check(t, func(t *rapid.T) {
		for _, form := range forms {
			parts := piece.FindAllString(asLogged.Replace(form), -1)
			for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(parts)-1), 0, 4).Draw(t, "places") {
				other := rapid.SampledFrom(pieces).Draw(t, "other")
				parts[i] = rapid.SampledFrom([]string{"", other, parts[i] + other, strings.ToUpper(parts[i])}).Draw(t, "piece")
			}

			if text := strings.Join(parts, ""); veil.Redact(text) != text && !isHinted(text) {
				t.Fatalf("no hint for %q", text)
			}
		}
	})
}

func FuzzRedact(f *testing.F) {
	for _, form := range forms {
		f.Add(asLogged.Replace(form))
	}

	f.Fuzz(func(t *testing.T, text string) {
		if veil.Redact(text) != text && !isHinted(text) {
			t.Errorf("no hint for %q", text)
		}
	})
}

func BenchmarkRedact(b *testing.B) {
	for name, text := range map[string]string{
		"plain":    "Accepted publickey for deploy from 203.0.113.7 port 50022 ssh2",
		"password": "Failed password for invalid user admin from 203.0.113.7 port 50022 ssh2",
		"command":  `PsExec64.exe \\db1 -u CORP\eve -p Wint3r! cmd /c whoami`,
		"long":     strings.Repeat("Image: C:\\Windows\\System32\\svchost.exe\r\nGrantedAccess: 0x1000\r\n", 16),
		"hostile":  strings.Repeat("net user curl -u pwd=/ <password cookie: ", 2000),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				veil.Redact(text)
			}
		})
	}
}
